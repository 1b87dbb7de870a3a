// Turns the fused projection's output into what attention reads: queries in place, and keys and
// values in the pool.

// A token's row of the projection: its query heads, then its key heads, then its value heads.
constexpr int QKV_HEADS = HEADS + 2 * KV_HEADS;
constexpr int QKV_WIDTH = QKV_HEADS * HEAD_DIM;

// A block is [layer][keys, then values][head][token][dimension], for the LAYERS that a stage has of
// one cache group. Kernels are given the pool's address plus that of their layer within a block.
constexpr int HEAD_STRIDE = BLOCK_SIZE * HEAD_DIM;
constexpr long long BLOCK_STRIDE = 2LL * LAYERS * KV_HEADS * HEAD_STRIDE;

// Dimension d turns with dimension d + PAIRS. HEAD_LANES lanes share a head, and of every 32 pairs
// each takes 4 neighbours.
constexpr int PAIRS = HEAD_DIM / 2;
constexpr int LANE_QUADS = (PAIRS + 31) / 32;
static_assert(HEAD_LANES * 4 == 32);

struct alignas(16) Quad {
  float at[4];

  // The bias may be null.
  __device__ static Quad load(const half_t* row, const float* bias, int start) {
    const uint2 bits = *(const uint2*)(row + start);
    const Quad added = bias ? *(const Quad*)(bias + start) : Quad{};
    return {{widen(bits.x) + added.at[0], widen(bits.x >> 16) + added.at[1],
             widen(bits.y) + added.at[2], widen(bits.y >> 16) + added.at[3]}};
  }

  __device__ void store(half_t* target) const {
    *(uint2*)target = make_uint2(narrow_pair(at[0], at[1]), narrow_pair(at[2], at[3]));
  }
};

// A lane's share of a head.
struct Pairs {
  Quad x[LANE_QUADS] = {}, y[LANE_QUADS] = {};

  // Gives the action each quad's index and its first dimension.
  template <typename Action>
  __device__ static void for_each(Action action) {
#pragma unroll
    for (int i = 0; i < LANE_QUADS; i++) {
      const int d = i * 32 + threadIdx.x % HEAD_LANES * 4;
      if (PAIRS % 32 == 0 || d < PAIRS) action(i, d);
    }
  }

  // Every lane of the warp must call it.
  __device__ float sum_of_squares() const {
    float sums[4] = {};
#pragma unroll
    for (int k = 0; k < 4; k++) {
      for_each([&](int i, int) { sums[k] += x[i].at[k] * x[i].at[k] + y[i].at[k] * y[i].at[k]; });
      sums[k] = across_lanes<HEAD_LANES>(sums[k], Sum());
    }
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
  }

  __device__ void scale(float factor, const float* weights) {
    for_each([&](int i, int d) {
      const Quad of_x = *(const Quad*)(weights + d), of_y = *(const Quad*)(weights + d + PAIRS);
#pragma unroll
      for (int k = 0; k < 4; k++) {
        x[i].at[k] = x[i].at[k] * factor * of_x.at[k];
        y[i].at[k] = y[i].at[k] * factor * of_y.at[k];
      }
    });
  }

  // As complex numbers.
  __device__ void multiply(const float* cosines, const float* sines) {
    for_each([&](int i, int d) {
      const Quad cosine = *(const Quad*)(cosines + d), sine = *(const Quad*)(sines + d);
#pragma unroll
      for (int k = 0; k < 4; k++) {
        const float real = x[i].at[k] * cosine.at[k] - y[i].at[k] * sine.at[k];
        y[i].at[k] = y[i].at[k] * cosine.at[k] + x[i].at[k] * sine.at[k];
        x[i].at[k] = real;
      }
    });
  }
};

// A group takes heads of one token, which share their sines. `blocks` has each token's block. The
// bias and the norms' weights may be null.
extern "C" __global__ void __launch_bounds__(MAX_ROPE_THREADS)
    rotate_and_store(const Token* tokens, const int* blocks, half_t* qkv, const float* bias,
                     const float* query_norm, float query_epsilon, const float* key_norm,
                     float key_epsilon, const float* frequencies, float amplitude, half_t* layer) {
  __shared__ __align__(16) float cosines[PAIRS];
  __shared__ __align__(16) float sines[PAIRS];
  let_next_start();
  const int head = (blockIdx.y * blockDim.x + threadIdx.x) / HEAD_LANES;
  const int position = tokens[blockIdx.x].position, block = blocks[blockIdx.x];
  half_t* row = qkv + (long long)blockIdx.x * QKV_WIDTH;

  for (int d = threadIdx.x; d < PAIRS; d += blockDim.x) {
    float sine, cosine;
    sincosf(position * frequencies[d], &sine, &cosine);
    cosines[d] = cosine * amplitude;
    sines[d] = sine * amplitude;
  }

  await_earlier();
  Pairs mine;
  const int start = min(head, QKV_HEADS - 1) * HEAD_DIM;
  Pairs::for_each([&](int i, int d) {
    mine.x[i] = Quad::load(row, bias, start + d);
    mine.y[i] = Quad::load(row, bias, start + d + PAIRS);
  });
  const float squares = query_norm || key_norm ? mine.sum_of_squares() : 0.f;
  __syncthreads();
  if (position == PADDING || head >= QKV_HEADS) return;

  if (head < HEADS + KV_HEADS) {
    const float* norm = head < HEADS ? query_norm : key_norm;
    const float epsilon = head < HEADS ? query_epsilon : key_epsilon;
    if (norm) mine.scale(rsqrtf(squares / HEAD_DIM + epsilon), norm);
    mine.multiply(cosines, sines);
  }
  half_t* target = head < HEADS ? row + head * HEAD_DIM
                                : layer + block * BLOCK_STRIDE + (head - HEADS) * HEAD_STRIDE +
                                      position % BLOCK_SIZE * HEAD_DIM;
  Pairs::for_each([&](int i, int d) {
    mine.x[i].store(target + d);
    mine.y[i].store(target + d + PAIRS);
  });
}
