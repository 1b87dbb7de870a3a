// What an EAGLE-3 head needs beyond a layer's kernels. HIDDEN is the head's, and a feature is so
// many floats. blockIdx.x is the row.

// Narrows a row of the model's residual stream into one third of a row of `states`.
extern "C" __global__ void tap_residual(const float* residual, int width, int third,
                                        half_t* states) {
  const float* source = residual + (long long)blockIdx.x * width;
  half_t* target = states + (3LL * blockIdx.x + third) * width;
  for (int i = threadIdx.x; i < width; i += blockDim.x) target[i] = narrow(source[i]);
}

// Written by FeatureMoves.java. A null source gives zeros.
struct Move {
  const float* source;
  float* target;
};

extern "C" __global__ void move_features(const Move* moves) {
  const Move move = moves[blockIdx.x];
  for (int i = threadIdx.x; i < HIDDEN; i += blockDim.x) {
    move.target[i] = move.source ? move.source[i] : 0.f;
  }
}

// A row of `pairs` is a token's embedding and then its feature, each under an RMS norm of its own.
// If `keep_normalized`, the feature is replaced by its normalized self.
extern "C" __global__ void pair_up(const Token* tokens, const half_t* table, float* features,
                                   const float* token_norm, const float* feature_norm,
                                   float epsilon, int keep_normalized, half_t* pairs) {
  const half_t* embedding = table + (long long)tokens[blockIdx.x].id * HIDDEN;
  float* feature = features + (long long)blockIdx.x * HIDDEN;
  half_t* pair = pairs + 2LL * blockIdx.x * HIDDEN;

  float token_squares = 0.f, feature_squares = 0.f;
  for (int i = threadIdx.x; i < HIDDEN; i += blockDim.x) {
    token_squares += widen(embedding[i]) * widen(embedding[i]);
    feature_squares += feature[i] * feature[i];
  }
  const float token_scale = rsqrtf(across_group(token_squares, 0.f, Sum()) / HIDDEN + epsilon);
  const float feature_scale = rsqrtf(across_group(feature_squares, 0.f, Sum()) / HIDDEN + epsilon);
  for (int i = threadIdx.x; i < HIDDEN; i += blockDim.x) {
    const float normalized = feature[i] * feature_scale * feature_norm[i];
    pair[i] = narrow(widen(embedding[i]) * token_scale * token_norm[i]);
    pair[HIDDEN + i] = narrow(normalized);
    if (keep_normalized) feature[i] = normalized;
  }
}
