// Turns the fused projection's output into what attention reads: queries in place, and keys and
// values in the pool.

// A token's row of the projection: its query heads, then its key heads, then its value heads.
constexpr int QKV_HEADS = HEADS + 2 * KV_HEADS;
constexpr int QKV_WIDTH = QKV_HEADS * HEAD_DIM;

// A block is [layer][keys, then values][head][token][dimension], for the LAYERS that a stage has of
// one cache group. Kernels are given the pool's address plus that of their layer within a block.
constexpr int HEAD_STRIDE = BLOCK_SIZE * HEAD_DIM;
constexpr long long BLOCK_STRIDE = 2LL * LAYERS * KV_HEADS * HEAD_STRIDE;

constexpr int PAIRS = HEAD_DIM / 2;
constexpr int PAIRS_PER_LANE = (PAIRS + WARP - 1) / WARP;

// A lane's share of a head. Dimension d turns with dimension d + PAIRS.
struct Pairs {
  float x[PAIRS_PER_LANE] = {}, y[PAIRS_PER_LANE] = {};

  template <typename Action>
  __device__ static void for_each(Action action) {
#pragma unroll
    for (int i = 0; i < PAIRS_PER_LANE; i++) {
      const int d = i * WARP + threadIdx.x % WARP;
      if (PAIRS % WARP == 0 || d < PAIRS) action(i, d);
    }
  }

  __device__ void normalize(const float* weights, float epsilon) {
    float squares = 0.f;
    for_each([&](int i, int) { squares += x[i] * x[i] + y[i] * y[i]; });
    const float scale = rsqrtf(across_lanes<WARP>(squares, Sum()) / HEAD_DIM + epsilon);
    for_each([&](int i, int d) {
      x[i] = x[i] * scale * weights[d];
      y[i] = y[i] * scale * weights[d + PAIRS];
    });
  }

  // As complex numbers.
  __device__ void multiply(const Pairs& by) {
    for_each([&](int i, int) {
      const float real = x[i] * by.x[i] - y[i] * by.y[i];
      y[i] = y[i] * by.x[i] + x[i] * by.y[i];
      x[i] = real;
    });
  }
};

// A warp takes ROPE_HEADS heads of a token, which share their sines. `blocks` has each token's block.
// The bias and the norms' weights may be null.
extern "C" __global__ void rotate_and_store(const Token* tokens, const int* blocks, half_t* qkv,
                                            const float* bias, const float* query_norm,
                                            float query_epsilon, const float* key_norm,
                                            float key_epsilon, const float* frequencies,
                                            float amplitude, half_t* layer) {
  const int first_head = (blockIdx.y * blockDim.x + threadIdx.x) / WARP * ROPE_HEADS;
  if (first_head >= QKV_HEADS) return;
  const Token token = tokens[blockIdx.x];
  const int block = blocks[blockIdx.x];
  half_t* row = qkv + (long long)blockIdx.x * QKV_WIDTH;

  Pairs heads[ROPE_HEADS], turn;
#pragma unroll
  for (int h = 0; h < ROPE_HEADS; h++) {
    const int start = min(first_head + h, QKV_HEADS - 1) * HEAD_DIM;
    Pairs::for_each([&](int i, int d) {
      heads[h].x[i] = widen(row[start + d]) + (bias ? bias[start + d] : 0.f);
      heads[h].y[i] = widen(row[start + d + PAIRS]) + (bias ? bias[start + d + PAIRS] : 0.f);
    });
  }
  Pairs::for_each([&](int i, int d) {
    sincosf(token.position * frequencies[d], &turn.y[i], &turn.x[i]);
    turn.x[i] *= amplitude;
    turn.y[i] *= amplitude;
  });
  if (token.position == PADDING) return;

#pragma unroll
  for (int h = 0; h < ROPE_HEADS; h++) {
    const int head = first_head + h;
    if (head >= QKV_HEADS) break;
    if (head < HEADS + KV_HEADS) {
      const float* norm = head < HEADS ? query_norm : key_norm;
      if (norm) heads[h].normalize(norm, head < HEADS ? query_epsilon : key_epsilon);
      heads[h].multiply(turn);
    }
    half_t* target = head < HEADS ? row + head * HEAD_DIM
                                  : layer + block * BLOCK_STRIDE + (head - HEADS) * HEAD_STRIDE +
                                        token.position % BLOCK_SIZE * HEAD_DIM;
    Pairs::for_each([&](int i, int d) {
      target[d] = narrow(heads[h].x[i]);
      target[d + PAIRS] = narrow(heads[h].y[i]);
    });
  }
}
