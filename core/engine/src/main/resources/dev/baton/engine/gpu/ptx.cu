// NVIDIA's instructions: for what primitives.cu leaves open, and for its tensor cores.

#if USE_F16
#define HALF "f16"
#else
#define HALF "bf16"
#endif

__device__ inline float widen(half_t bits) {
#if USE_F16
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
#else
  return __uint_as_float((unsigned)bits << 16);
#endif
}

__device__ inline unsigned narrow_pair(float first, float second) {
  unsigned bits;
  asm("cvt.rn." HALF "x2.f32 %0, %1, %2;" : "=r"(bits) : "f"(second), "f"(first));
  return bits;
}

__device__ inline unsigned shared_address(const void* pointer) {
  return (unsigned)__cvta_generic_to_shared(pointer);
}

__device__ inline void start_copy(half_t* target, const half_t* source, bool wanted) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
               :
               : "r"(shared_address(target)), "l"(source), "r"(wanted ? 16 : 0)
               : "memory");
}

__device__ inline void await_own_copies() { asm volatile("cp.async.wait_all;" ::: "memory"); }

__device__ inline void await_copies() {
  await_own_copies();
  __syncthreads();
}

// Ends a set of copies. Sets are awaited in order.
__device__ inline void end_copies() { asm volatile("cp.async.commit_group;" ::: "memory"); }

__device__ inline void await_copies_but_last() {
  asm volatile("cp.async.wait_group 1;" ::: "memory");
  __syncthreads();
}

__device__ inline float quick_exp2(float x) {
  float y;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));
  return y;
}

__device__ inline bool any_lane(bool holds) { return __any_sync(0xffffffffu, holds); }

__device__ inline float from_lane(float value, int lane) {
  return __shfl_sync(0xffffffffu, value, lane);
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
