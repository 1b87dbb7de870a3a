// Turns the fused projection's output into what attention reads: queries in place, and keys and
// values in the pool.

// A token's row of the projection: its query heads, then its key heads, then its value heads.
constexpr int QKV_HEADS = HEADS + 2 * KV_HEADS;
constexpr int QKV_WIDTH = QKV_HEADS * HEAD_DIM;

// A block is [layer][keys, then values][head][token][dimension]. Kernels are given the pool's
// address plus that of their layer within a block.
constexpr int HEAD_STRIDE = BLOCK_SIZE * HEAD_DIM;
constexpr long long BLOCK_STRIDE = 2LL * LAYERS * KV_HEADS * HEAD_STRIDE;

// Written by BatchWriter.java.
struct Token {
  int id;
  int position;
  int block;
};

// One warp for each head of each token. The bias and the norms' weights may be null.
extern "C" __global__ void rotate_and_store(const Token* tokens, half_t* qkv, const float* bias,
                                            const float* query_norm, const float* key_norm,
                                            float epsilon, const float* frequencies,
                                            float amplitude, half_t* layer) {
  constexpr int PAIRS = HEAD_DIM / 2;
  constexpr int PAIRS_PER_LANE = (PAIRS + WARP - 1) / WARP;
  const int lane = threadIdx.x % WARP;
  const int head = (blockIdx.y * blockDim.x + threadIdx.x) / WARP;
  if (head >= QKV_HEADS) return;
  const Token token = tokens[blockIdx.x];
  half_t* source = qkv + (long long)blockIdx.x * QKV_WIDTH + head * HEAD_DIM;

  // Dimension d turns with dimension d + PAIRS.
  float x[PAIRS_PER_LANE], y[PAIRS_PER_LANE];
  float squares = 0.f;
#pragma unroll
  for (int i = 0; i < PAIRS_PER_LANE; i++) {
    const int d = i * WARP + lane;
    if (d >= PAIRS) break;
    x[i] = widen(source[d]) + (bias ? bias[head * HEAD_DIM + d] : 0.f);
    y[i] = widen(source[d + PAIRS]) + (bias ? bias[head * HEAD_DIM + d + PAIRS] : 0.f);
    squares += x[i] * x[i] + y[i] * y[i];
  }
  const float scale = rsqrtf(across_lanes<WARP>(squares, Sum()) / HEAD_DIM + epsilon);

  const bool is_query = head < HEADS;
  const bool is_value = head >= HEADS + KV_HEADS;
  const float* norm = is_query ? query_norm : key_norm;
  half_t* target = is_query ? source
                            : layer + token.block * BLOCK_STRIDE + (head - HEADS) * HEAD_STRIDE +
                                  token.position % BLOCK_SIZE * HEAD_DIM;
#pragma unroll
  for (int i = 0; i < PAIRS_PER_LANE; i++) {
    const int d = i * WARP + lane;
    if (d >= PAIRS) break;
    float first = x[i], second = y[i];
    if (!is_value) {
      const float a = norm ? first * scale * norm[d] : first;
      const float b = norm ? second * scale * norm[d + PAIRS] : second;
      float sine, cosine;
      sincosf(token.position * frequencies[d], &sine, &cosine);
      first = (a * cosine - b * sine) * amplitude;
      second = (b * cosine + a * sine) * amplitude;
    }
    target[d] = narrow(first);
    target[d + PAIRS] = narrow(second);
  }
}
