// The draw and the scans that all of sampling's kernels use. Every sum has a fixed order or is of integers, so
// equal logits and draws give equal tokens. A sampler is compiled apart from the model's kernels.

// Written by GpuSampler.java. SamplingParams.java says what it picks.
struct SamplingParams {
  double uniform;
  float temperature;
  int top_k;
  float top_p;
  float min_p_gap;  // min-p drops the logits that are further below the greatest; it may be infinite
};

// No shuffle leaves an aligned run of 32 threads, so wavefronts of 64 do as well.
constexpr int WARP = 32;

#define INFINITE __uint_as_float(0x7f800000u)
constexpr float GREATEST_FINITE = 0x1.fffffep127f;

// Ranks order as their floats do, and both zeros have the same one.
__device__ inline unsigned rank_of(float logit) {
  const unsigned bits = __float_as_uint(logit);
  return bits >> 31 ? -bits : bits | 0x80000000u;
}

__device__ inline float logit_of(unsigned rank) {
  return __uint_as_float(rank >> 31 ? rank & 0x7fffffffu : -rank);
}

// The value of the lane whose number differs by the bits of `distance`. Each aligned run of LANES
// lanes calls it together.
template <int LANES, typename T>
__device__ inline T of_partner(T value, int distance) {
#ifdef __HIP__
  return __shfl_xor(value, distance);
#else
  const unsigned lanes = ~0u >> (WARP - LANES) << (threadIdx.x % WARP / LANES * LANES);
  return __shfl_xor_sync(lanes, value, distance);
#endif
}

struct Plus {
  template <typename T>
  __device__ T operator()(T a, T b) const { return a + b; }
};

// NaN is passed over.
struct Greater {
  __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};

// Of the threads ahead of this one, and of all.
template <typename T>
struct Scan {
  T before, total;
};

template <int LANES, typename T, typename Combine>
__device__ inline Scan<T> scan_lanes(T value, T identity, Combine combine) {
  Scan<T> scan = {identity, value};
#pragma unroll
  for (int distance = 1; distance < LANES; distance *= 2) {
    const T other = of_partner<LANES>(scan.total, distance);
    if (threadIdx.x & distance) scan.before = combine(scan.before, other);
    scan.total = combine(scan.total, other);
  }
  return scan;
}

template <typename T, typename Combine>
__device__ inline Scan<T> scan_group(T value, T identity, Combine combine) {
  __shared__ T of_warp[WARP], before_warp[WARP], total;
  const Scan<T> lanes = scan_lanes<WARP>(value, identity, combine);
  if (threadIdx.x % WARP == 0) of_warp[threadIdx.x / WARP] = lanes.total;
  __syncthreads();
  if (threadIdx.x < WARP) {
    const T mine = threadIdx.x < blockDim.x / WARP ? of_warp[threadIdx.x] : identity;
    const Scan<T> warps = scan_lanes<WARP>(mine, identity, combine);
    before_warp[threadIdx.x] = warps.before;
    if (threadIdx.x == 0) total = warps.total;
  }
  __syncthreads();
  return {combine(before_warp[threadIdx.x / WARP], lanes.before), total};
}

template <typename T>
__device__ inline Scan<T> sum_in_group(T value) {
  return scan_group(value, T(0), Plus());
}

__device__ inline float greatest_in_group(float value) {
  return scan_group(value, -INFINITE, Greater()).total;
}

__device__ inline int least_in_group(int value) {
  return scan_group(value, 0x7fffffff, [](int a, int b) { return min(a, b); }).total;
}
