// The experts of a few rows, which seldom share one. Each pair streams its own matrices through
// registers, and each group routes its row again, which is sooner done than another launch. Every
// sum and rounding is that of the grouped products and `combine`, so a row gets the same bits.

__device__ inline Choice choose_in_group(const float* logits, const half_t* input, int row, int rank) {
  __shared__ Choice choices[WARP];
  if (threadIdx.x < WARP) choices[threadIdx.x] = choose(logits, input, row);
  __syncthreads();
  return choices[rank];
}

// Lane q of each four gets word q of their four pieces, which is how a product wants 32 terms.
__device__ inline uint4 transposed(uint4 p) {
  const bool odd = threadIdx.x & 1, high = threadIdx.x & 2;
  unsigned a = __shfl_xor_sync(0xffffffffu, odd ? p.x : p.y, 1);
  unsigned b = __shfl_xor_sync(0xffffffffu, odd ? p.z : p.w, 1);
  p = odd ? make_uint4(a, p.y, b, p.w) : make_uint4(p.x, a, p.z, b);
  a = __shfl_xor_sync(0xffffffffu, high ? p.x : p.z, 2);
  b = __shfl_xor_sync(0xffffffffu, high ? p.y : p.w, 2);
  return high ? make_uint4(a, b, p.z, p.w) : make_uint4(p.x, p.y, a, b);
}

// A warp multiplies `x` by eight rows, of which each four lanes name one. Lane q of any four gets the
// sums of rows 2q and 2q + 1. TERMS of each row are in flight, the first before `x` is awaited.
template <int DEPTH, int TERMS>
__device__ inline float2 multiply_rows(const half_t* x, const half_t* row) {
  const int lane = threadIdx.x % WARP, quad = lane % 4;
  const auto exists = [](int term) { return DEPTH % TERMS == 0 || term < DEPTH; };
  float sums[4] = {};
#pragma unroll 1
  for (int from = 0; from < DEPTH; from += TERMS) {
    uint4 weights[TERMS / 32];
    float factors[TERMS / 64];  // the bits of two terms
#pragma unroll
    for (int i = 0; i < TERMS / 32; i++) {
      const int term = from + 32 * i + quad * PIECE;
      weights[i] = exists(term) ? load_once_in_order(row + term) : uint4{};
    }
    await_earlier();
#pragma unroll
    for (int i = 0; i < TERMS / 64; i++) {
      const int term = from + 64 * i + 2 * lane;
      factors[i] = exists(term) ? *(const float*)(x + term) : 0.f;
    }
#pragma unroll
    for (int i = 0; i < TERMS / 32; i++) {
      const auto a = [&](int j) { return __float_as_uint(from_lane(factors[i / 2], i % 2 * 16 + 4 * j + quad)); };
      const uint4 b = transposed(weights[i]);
      multiply_add(sums, {a(0), 0, a(1), 0}, b.x, b.y);
      multiply_add(sums, {a(2), 0, a(3), 0}, b.z, b.w);
    }
  }
  return make_float2(sums[0], sums[1]);
}

__device__ constexpr int in_flight(int depth, int most) { return depth < most ? (depth + 63) / 64 * 64 : most; }

// A warp makes four activations of the pair blockIdx.y, from four gates and their ups in turn.
extern "C" __global__ void __launch_bounds__(FEW_THREADS)
    gate_up_few(const float* logits, const half_t* input, const half_t* weights, int stride,
                half_t* activations) {
  let_next_start();
  const int pair = blockIdx.y, row = pair / TOP_K, lane = threadIdx.x % WARP;
  const long long expert = choose_in_group(logits, input, row, pair % TOP_K).expert;
  const int first = (blockIdx.x * FEW_THREADS + threadIdx.x) / WARP * 4;
  if (expert == NONE || first >= INTERMEDIATE) return;
  const long long own = expert * stride + lane / 4 % 2 * INTERMEDIATE + first + lane / 8;
  const float2 sums =
      multiply_rows<HIDDEN, in_flight(HIDDEN, 1024)>(input + row * HIDDEN, weights + own * HIDDEN);
  if (lane < 4) activations[pair * INTERMEDIATE + first + lane] = narrow(activate(sums.x, sums.y));
}

// A group adds to eight columns of the row blockIdx.y, with a warp for each of its choices.
extern "C" __global__ void __launch_bounds__(TOP_K * WARP, TOP_K <= 8 ? 2 : 1)
    down_few(const float* logits, const half_t* input, const half_t* activations, const half_t* weights,
             int stride, float scale, float* residual) {
  __shared__ float outputs[TOP_K][8], shares[TOP_K];
  const int row = blockIdx.y, rank = threadIdx.x / WARP, lane = threadIdx.x % WARP, first = blockIdx.x * 8;
  float* target = residual + row * HIDDEN + first + threadIdx.x % 8;
  const float before = *target;  // complete, as the logits are, since `gate_up_few` has started
  const Choice choice = choose_in_group(logits, input, row, rank);
  if (choice.expert == NONE) return await_earlier();
  let_next_start();
  const long long own = (long long)choice.expert * stride + first + lane / 4;
  const float2 sums = multiply_rows<INTERMEDIATE, in_flight(INTERMEDIATE, TOP_K <= 16 ? 768 : 256)>(
      activations + (row * TOP_K + rank) * INTERMEDIATE, weights + own * INTERMEDIATE);
  if (lane < 4) {
    outputs[rank][2 * lane] = widen(narrow(sums.x));
    outputs[rank][2 * lane + 1] = widen(narrow(sums.y));
    shares[rank] = choice.weight;
  }
  __syncthreads();
  if (threadIdx.x >= 8) return;
  float sum = 0.f;
#pragma unroll
  for (int part = 0; part < TOP_K; part++) sum = fmaf(shares[part], outputs[part][threadIdx.x], sum);
  *target = fmaf(scale, sum, before);
}
