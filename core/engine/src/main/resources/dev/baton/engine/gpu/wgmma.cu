// Products of a warp group for any multiple of 16 columns, with both factors in shared memory. The
// instruction names each register of its sums, so the lists are built up by eights.

// Rows of 64 elements whose eight 16-byte pieces are permuted by the row's number, with `gap` bytes
// from 8 rows to the next 8.
__device__ inline unsigned long long describe(unsigned first_piece, unsigned long long gap) {
  return first_piece | gap / 16 << 32 | 1ull << 62;
}

// Starts c[64xN] += a[64x16] * transposed b[Nx16].
template <int N>
__device__ inline void start_columns(float (&c)[N / 2], unsigned long long a, unsigned long long b);

#define NAMES_16 "%0, %1, %2, %3, %4, %5, %6, %7"
#define NAMES_32 NAMES_16 ", %8, %9, %10, %11, %12, %13, %14, %15"
#define NAMES_48 NAMES_32 ", %16, %17, %18, %19, %20, %21, %22, %23"
#define NAMES_64 NAMES_48 ", %24, %25, %26, %27, %28, %29, %30, %31"
#define NAMES_80 NAMES_64 ", %32, %33, %34, %35, %36, %37, %38, %39"
#define NAMES_96 NAMES_80 ", %40, %41, %42, %43, %44, %45, %46, %47"
#define NAMES_112 NAMES_96 ", %48, %49, %50, %51, %52, %53, %54, %55"
#define NAMES_128 NAMES_112 ", %56, %57, %58, %59, %60, %61, %62, %63"
#define NAMES_144 NAMES_128 ", %64, %65, %66, %67, %68, %69, %70, %71"
#define NAMES_160 NAMES_144 ", %72, %73, %74, %75, %76, %77, %78, %79"
#define SUMS_16 EIGHT(c, 0)
#define SUMS_32 SUMS_16, EIGHT(c, 8)
#define SUMS_48 SUMS_32, EIGHT(c, 16)
#define SUMS_64 SUMS_48, EIGHT(c, 24)
#define SUMS_80 SUMS_64, EIGHT(c, 32)
#define SUMS_96 SUMS_80, EIGHT(c, 40)
#define SUMS_112 SUMS_96, EIGHT(c, 48)
#define SUMS_128 SUMS_112, EIGHT(c, 56)
#define SUMS_144 SUMS_128, EIGHT(c, 64)
#define SUMS_160 SUMS_144, EIGHT(c, 72)

#define COLUMNS(N, A, B)                                                                                    \
  template <>                                                                                               \
  __device__ inline void start_columns<N>(float (&c)[N / 2], unsigned long long a, unsigned long long b) { \
    asm volatile("wgmma.mma_async.sync.aligned.m64n" #N "k16.f32." HALF "." HALF                            \
                 "  {" NAMES_##N "}, %" #A ", %" #B ", 1, 1, 1, 0, 0;"                                      \
                 : SUMS_##N                                                                                 \
                 : "l"(a), "l"(b));                                                                         \
  }
COLUMNS(16, 8, 9)
COLUMNS(32, 16, 17)
COLUMNS(48, 24, 25)
COLUMNS(64, 32, 33)
COLUMNS(80, 40, 41)
COLUMNS(96, 48, 49)
COLUMNS(112, 56, 57)
COLUMNS(128, 64, 65)
COLUMNS(144, 72, 73)
COLUMNS(160, 80, 81)

template <int PRODUCTS, int SUMS>
__device__ inline void await_columns(float (&c)[PRODUCTS][SUMS]) {
  asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
#pragma unroll
  for (int i = 0; i < PRODUCTS * SUMS; i += 8) asm volatile("" : EIGHT(c[i / SUMS], i % SUMS)::"memory");
}

// Stores four 8x8 matrices, transposed. Lane l names where column l % 8 of matrix l / 8 goes.
__device__ inline void store_matrices_transposed(uint4* target, const unsigned (&m)[4]) {
  asm volatile("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(
                   shared_address(target)), "r"(m[0]), "r"(m[1]), "r"(m[2]), "r"(m[3])
               : "memory");
}

// With a branch in its place, each of a run of stores would wait for its own operands in turn.
__device__ inline void store_if(bool wanted, half_t* target, uint4 piece) {
  asm volatile("{ .reg .pred wanted; setp.ne.b32 wanted, %0, 0; @wanted st.global.v4.b32 [%1], {%2, %3, %4, %5}; }"
               ::"r"(int(wanted)), "l"(target), "r"(piece.x), "r"(piece.y), "r"(piece.z), "r"(piece.w));
}
