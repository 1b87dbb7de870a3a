// The products of attention by a warp group. Each warp has 16 rows of the left matrix and of the result,
// in runs of four registers that are laid out as for `multiply_add`.

// Rows of one head's elements as products read them: in panels of 64 columns, in which the eight 16-byte
// pieces of a row are permuted by the row's number.
template <int ROWS>
struct alignas(1024) Panels {
  static constexpr int PANEL = ROWS * 64;
  half_t at[ROWS * HEAD_DIM];

  // Within the first panel.
  __device__ half_t* piece(int row, int piece) { return at + row * 64 + (piece ^ row % 8) * 8; }

  // The address, the strides between panels and between runs of 8 rows, and the kind of permutation.
  __device__ unsigned long long from(int row, int column) const {
    const unsigned first = shared_address(at) / 16 + (column / 64 * PANEL + row * 64 + column % 64) / 8;
    return first + ((PANEL * 2u / 16) << 16) | (1024ull / 16) << 32 | 1ull << 62;
  }
};

#define REGISTERS_64                                                                                     \
  "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, " \
  "%22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define REGISTERS_128                                                                                     \
  REGISTERS_64                                                                                            \
      ", %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, " \
      "%51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define RESULT_64 EIGHT(c, 0), EIGHT(c, 8), EIGHT(c, 16), EIGHT(c, 24)
#define RESULT_128 RESULT_64, EIGHT(c, 32), EIGHT(c, 40), EIGHT(c, 48), EIGHT(c, 56)
#define PRODUCT(N, adds, operands)                                                                         \
  "{ .reg .pred adds; setp.ne.b32 adds, " adds ", 0; wgmma.mma_async.sync.aligned.m64n" #N "k16.f32." HALF \
  "." HALF " {" REGISTERS_##N "}, " operands "; }"

// Starts c[64xN] = a[64x16] * b, added to c if `adds`. If BY_ROWS, each row of b is a term of the sum;
// otherwise b is transposed.
template <int N, int BY_ROWS>
__device__ inline void start_product(float* c, const unsigned* a, unsigned long long b, int adds) {
#define INPUTS "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b), "r"(adds), "n"(BY_ROWS)
  if constexpr (N == 64) {
    asm volatile(PRODUCT(64, "%37", "{%32, %33, %34, %35}, %36, adds, 1, 1, %38") : RESULT_64 : INPUTS);
  } else {
    asm volatile(PRODUCT(128, "%69", "{%64, %65, %66, %67}, %68, adds, 1, 1, %70") : RESULT_128 : INPUTS);
  }
#undef INPUTS
}

// The same with a in shared memory, and b transposed.
template <int N>
__device__ inline void start_product(float* c, unsigned long long a, unsigned long long b, int adds) {
  if constexpr (N == 64) {
    asm volatile(PRODUCT(64, "%34", "%32, %33, adds, 1, 1, 0, 0") : RESULT_64 : "l"(a), "l"(b), "r"(adds));
  } else {
    asm volatile(PRODUCT(128, "%66", "%64, %65, adds, 1, 1, 0, 0") : RESULT_128 : "l"(a), "l"(b), "r"(adds));
  }
}

// Keeps the compiler from moving a use of the result across the instructions that wait for it.
template <int COUNT>
__device__ inline void pin(float (&c)[COUNT]) {
#pragma unroll
  for (int i = 0; i < COUNT; i += 8) asm volatile("" : EIGHT(c, i)::"memory");
}

// `start` starts the products into c, which are then awaited together.
template <int COUNT, typename Start>
__device__ inline void start_products(float (&c)[COUNT], Start start) {
  pin(c);
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
  start();
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// Waits for the products into c, after which LATER more were started.
template <int LATER, int COUNT>
__device__ inline void await_products(float (&c)[COUNT]) {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(LATER) : "memory");
  pin(c);
}

// A barrier for one warp group. Number 0 is __syncthreads'.
__device__ inline void sync_warp_group() {
  asm volatile("bar.sync %0, %1;" ::"r"(threadIdx.x / WARP_GROUP + 1), "n"(WARP_GROUP) : "memory");
}
