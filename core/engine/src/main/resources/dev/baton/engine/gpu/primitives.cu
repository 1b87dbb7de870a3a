// What the kernels need from the hardware: 16-bit formats, copies and shuffles.
// Shapes arrive as macros ahead of this file; KernelSource.java gives the files' order.
// A "group" of threads is CUDA's thread block, since a "block" here is one of the KV pool.

// An aligned run of 32 threads: NVIDIA's warp, and half of a 64-wide wavefront. No shuffle leaves
// its run, so the kernels are the same on both.
constexpr int WARP = 32;

// The bits of an f16 if USE_F16, and otherwise of a bf16.
typedef unsigned short half_t;

__device__ inline float minus_infinity() { return __uint_as_float(0xff800000u); }

// These four are defined by ptx.cu or by portable.cu.
__device__ inline float widen(half_t bits);

// Two neighbours in memory order, rounded to nearest.
__device__ inline unsigned narrow_pair(float first, float second);

// Starts to copy 16 bytes into shared memory, or zeros unless `wanted`.
__device__ inline void start_copy(half_t* target, const half_t* source, bool wanted);

// Waits for the copies of the whole group.
__device__ inline void await_copies();

__device__ inline half_t narrow(float value) { return (half_t)narrow_pair(value, 0.f); }

// The next kernel may start now, if it was launched to overlap this one and so waits by itself.
__device__ inline void let_next_start() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

// A kernel that is launched to overlap calls this before it writes anything, or reads what a kernel
// wrote. Weights and the batch's input may be read sooner. No pointer to an earlier kernel's output
// is __restrict__, since the compiler could then load it ahead of the wait.
__device__ inline void await_earlier() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

struct Sum {
  __device__ float operator()(float a, float b) const { return a + b; }
};

struct Max {
  __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};

// Combines each aligned run of LANES lanes; all of them get the result.
template <int LANES, typename Combine>
__device__ inline float across_lanes(float value, Combine combine) {
#pragma unroll
  for (int distance = LANES / 2; distance > 0; distance /= 2) {
#ifdef __HIP__
    value = combine(value, __shfl_xor(value, distance));
#else
    value = combine(value, __shfl_xor_sync(0xffffffffu, value, distance));
#endif
  }
  return value;
}

// Combines a whole group of threads in a fixed order; all of them get the result.
template <typename Combine>
__device__ inline float across_group(float value, float identity, Combine combine) {
  __shared__ float of_warp[WARP];
  const int lane = threadIdx.x % WARP;
  value = across_lanes<WARP>(value, combine);
  __syncthreads();
  if (lane == 0) of_warp[threadIdx.x / WARP] = value;
  __syncthreads();
  return across_lanes<WARP>(lane < blockDim.x / WARP ? of_warp[lane] : identity, combine);
}
