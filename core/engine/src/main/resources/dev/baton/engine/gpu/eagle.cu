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
