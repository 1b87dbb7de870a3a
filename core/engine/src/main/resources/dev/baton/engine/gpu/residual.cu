// What reads and writes the residual stream, which stays in 32 bits. blockIdx.x is the row.

// Starts a pass: padded rows become zeros, and the others their tokens' embeddings. In a later stage
// they hold the last stage's output already, and `table` is null.
extern "C" __global__ void __launch_bounds__(NORM_THREADS)
    embed(const Token* tokens, const int* picks, const half_t* __restrict__ table, float scale,
          float* __restrict__ residual) {
  const Token token = tokens[blockIdx.x];
  const bool pads = token.position == PADDING;
  if (!pads && !table) return;
  const long long start = (long long)(token.id < 0 ? picks[~token.id] : token.id) * HIDDEN;
  float* target = residual + (long long)blockIdx.x * HIDDEN;
#pragma unroll 8
  for (int i = threadIdx.x; i < HIDDEN; i += NORM_THREADS) {
    target[i] = pads ? 0.f : widen(table[start + i]) * scale;
  }
}

extern "C" __global__ void add_bias(float* residual, const float* bias, float scale) {
  let_next_start();
  await_earlier();
  float* row = residual + (long long)blockIdx.x * HIDDEN;
  for (int i = threadIdx.x; i < HIDDEN; i += blockDim.x) row[i] += bias[i] * scale;
}

constexpr int QUADS = HIDDEN / 4;

__device__ inline float4 plus(float4 a, float4 b) {
  return make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}

// Gives the action the index of each of a thread's quads, among those and in the row.
template <int THREADS, typename Action>
__device__ inline void for_each_quad(Action action) {
#pragma unroll
  for (int i = 0; i * THREADS < QUADS; i++) {
    const int quad = i * THREADS + threadIdx.x;
    if (QUADS % THREADS == 0 || quad < QUADS) action(i, quad);
  }
}

// The RMS norm of one row, whose elements `load` and `store` take four at a time. A group that has
// fewer than NORM_THREADS has each play several, so that the sum keeps its order. It awaits the
// kernel before it.
template <int THREADS, typename Load, typename Store>
__device__ inline void rms_norm(Load load, const float4* weights, float epsilon, Store store) {
  constexpr int ROLES = NORM_THREADS / THREADS, QUADS_PER_THREAD = (QUADS + THREADS - 1) / THREADS;
  __shared__ float of_warp[NORM_THREADS / WARP];
  const int lane = threadIdx.x % WARP;
  float4 weighted[QUADS_PER_THREAD];
  float squares[ROLES] = {};
  let_next_start();
  if (ROLES == 1) for_each_quad<THREADS>([&](int i, int quad) { weighted[i] = weights[quad]; });
  await_earlier();
  for_each_quad<THREADS>([&](int i, int quad) {
    const float4 x = load(quad), w = ROLES == 1 ? weighted[i] : weights[quad];
    squares[i % ROLES] += fmaf(x.x, x.x, fmaf(x.y, x.y, fmaf(x.z, x.z, x.w * x.w)));
    weighted[i] = make_float4(x.x * w.x, x.y * w.y, x.z * w.z, x.w * w.w);
  });
#pragma unroll
  for (int role = 0; role < ROLES; role++) {
    const float sum = across_lanes<WARP>(squares[role], Sum());
    if (lane == 0) of_warp[(role * THREADS + threadIdx.x) / WARP] = sum;
  }
  __syncthreads();
  const float total = across_lanes<WARP>(lane < NORM_THREADS / WARP ? of_warp[lane] : 0.f, Sum());
  const float scale = rsqrtf(fmaf(total, 1.f / HIDDEN, epsilon));
  for_each_quad<THREADS>([&](int i, int quad) {
    const float4 x = weighted[i];
    store(quad, make_float4(x.x * scale, x.y * scale, x.z * scale, x.w * scale));
  });
}

// Output row r comes from row rows[r], or from row r if `rows` is null.
template <int THREADS>
__device__ inline void normalize_row(const float4* residual, const int* rows, const float4* weights,
                                     float epsilon, uint2* output) {
  const float4* source = residual + (long long)(rows ? rows[blockIdx.x] : blockIdx.x) * QUADS;
  uint2* target = output + (long long)blockIdx.x * QUADS;
  const auto store = [&](int quad, float4 x) {
    target[quad] = make_uint2(narrow_pair(x.x, x.y), narrow_pair(x.z, x.w));
  };
  rms_norm<THREADS>([&](int quad) { return source[quad]; }, weights, epsilon, store);
}

extern "C" __global__ void __launch_bounds__(NORM_THREADS)
    normalize(const float4* residual, const int* rows, const float4* weights, float epsilon,
              uint2* output) {
  normalize_row<NORM_THREADS>(residual, rows, weights, epsilon, output);
}

// The same bits from smaller groups, of which a multiprocessor holds more at once.
extern "C" __global__ void __launch_bounds__(MANY_NORM_THREADS)
    normalize_many(const float4* residual, const int* rows, const float4* weights, float epsilon,
                   uint2* output) {
  normalize_row<MANY_NORM_THREADS>(residual, rows, weights, epsilon, output);
}

// Adds a branch's output, normalized after its bias. The bias may be null. Unless `output` is, the sum
// is then normalized into it for the next block, while it is still in the cache.
extern "C" __global__ void __launch_bounds__(NORM_THREADS)
    add_normalized(const float4* branch, const float4* bias, const float4* weights, float epsilon,
                   float4* residual, const float4* next_weights, float next_epsilon, uint2* output) {
  const float4* source = branch + (long long)blockIdx.x * QUADS;
  float4* target = residual + (long long)blockIdx.x * QUADS;
  rms_norm<NORM_THREADS>(
      [&](int quad) { return bias ? plus(source[quad], bias[quad]) : source[quad]; }, weights,
      epsilon, [&](int quad, float4 x) { target[quad] = plus(target[quad], x); });
  if (output) normalize_row<NORM_THREADS>(residual, nullptr, next_weights, next_epsilon, output);
}

// A row of `pairs` is a token's embedding and then the residual stream, each under an RMS norm of
// its own. If `keep_normalized`, the residual stream is replaced by its normalized self.
extern "C" __global__ void pair_up(const Token* tokens, const half_t* table, float* residual,
                                   const float* token_norm, float token_epsilon,
                                   const float* residual_norm, float residual_epsilon,
                                   int keep_normalized, half_t* pairs) {
  const half_t* embedding = table + (long long)tokens[blockIdx.x].id * HIDDEN;
  float* row = residual + (long long)blockIdx.x * HIDDEN;
  half_t* pair = pairs + 2LL * blockIdx.x * HIDDEN;

  float token_squares = 0.f, row_squares = 0.f;
  for (int i = threadIdx.x; i < HIDDEN; i += blockDim.x) {
    token_squares += widen(embedding[i]) * widen(embedding[i]);
    row_squares += row[i] * row[i];
  }
  const float token_scale = rsqrtf(across_group(token_squares, 0.f, Sum()) / HIDDEN + token_epsilon);
  const float row_scale = rsqrtf(across_group(row_squares, 0.f, Sum()) / HIDDEN + residual_epsilon);
  for (int i = threadIdx.x; i < HIDDEN; i += blockDim.x) {
    const float normalized = row[i] * row_scale * residual_norm[i];
    pair[i] = narrow(widen(embedding[i]) * token_scale * token_norm[i]);
    pair[HIDDEN + i] = narrow(normalized);
    if (keep_normalized) row[i] = normalized;
  }
}
