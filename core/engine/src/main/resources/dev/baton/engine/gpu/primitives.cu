// What the kernels need from the hardware: 16-bit formats, warp shuffles and matrix instructions.
// The model's shape arrives as macros ahead of this file; see KernelSource.java.

constexpr int WARP = 32;

// The bits of an f16 if USE_F16, and otherwise of a bf16.
typedef unsigned short half_t;

#if USE_F16
#define HALF "f16"
#else
#define HALF "bf16"
#endif

__device__ inline float minus_infinity() { return __uint_as_float(0xff800000u); }

__device__ inline float widen(half_t bits) {
#if USE_F16
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
#else
  return __uint_as_float((unsigned)bits << 16);
#endif
}

// Two neighbours in memory order, rounded to nearest.
__device__ inline unsigned narrow_pair(float first, float second) {
  unsigned bits;
  asm("cvt.rn." HALF "x2.f32 %0, %1, %2;" : "=r"(bits) : "f"(second), "f"(first));
  return bits;
}

__device__ inline half_t narrow(float value) { return (half_t)narrow_pair(value, 0.f); }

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
    value = combine(value, __shfl_xor_sync(0xffffffffu, value, distance));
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

__device__ inline unsigned shared_address(const void* pointer) {
  return (unsigned)__cvta_generic_to_shared(pointer);
}

// Starts to copy 16 bytes into shared memory, or zeros unless `wanted`.
__device__ inline void start_copy(half_t* target, const half_t* source, bool wanted) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
               :
               : "r"(shared_address(target)), "l"(source), "r"(wanted ? 16 : 0)
               : "memory");
}

// Waits for the copies of the whole group.
__device__ inline void await_copies() {
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncthreads();
}

// Loads four 8x8 matrices from shared memory. Lane l names row l % 8 of matrix l / 8.
__device__ inline void load_matrices(unsigned (&m)[4], const half_t* row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(m[0]), "=r"(m[1]), "=r"(m[2]), "=r"(m[3])
               : "r"(shared_address(row))
               : "memory");
}

__device__ inline void load_matrices_transposed(unsigned (&m)[4], const half_t* row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(m[0]), "=r"(m[1]), "=r"(m[2]), "=r"(m[3])
               : "r"(shared_address(row))
               : "memory");
}

// c[16x8] += a[16x16] * b[16x8] across a warp. With r = lane / 4 and k = lane % 4 * 2, a lane holds
// columns k and k + 1 of row r in c[0..1] and a[0], and of row r + 8 in c[2..3] and a[1]; a[2..3]
// are the same 8 columns on.
__device__ inline void multiply_add(float (&c)[4], const unsigned (&a)[4], unsigned b0,
                                    unsigned b1) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32." HALF "." HALF
      ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}
