// Hopper's own instructions: products by a warp group, and barriers in shared memory.

constexpr int WARP_GROUP = 4 * WARP;

// Its phase ends when so many have arrived as it was set up for. Phases are told apart by parity.
struct Barrier {
  unsigned long long state;

  __device__ void set_up(int arrivals) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared_address(this)), "r"(arrivals));
  }

  __device__ void arrive() {
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared_address(this)) : "memory");
  }

  // Arrives, and has the phase also wait for so many bytes from the copy engine.
  __device__ void expect(int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared_address(this)), "r"(bytes)
                 : "memory");
  }

  __device__ void arrive_after_copies() {
    asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(shared_address(this))
                 : "memory");
  }

  __device__ void await(int parity) {
    asm volatile(
        "{ .reg .pred over; again: mbarrier.try_wait.parity.shared.b64 over, [%0], %1;"
        "  @!over bra again; }" ::"r"(shared_address(this)),
        "r"(parity)
        : "memory");
  }
};

template <int COUNT>
__device__ inline void lower_registers() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(COUNT));
}

template <int COUNT>
__device__ inline void raise_registers() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(COUNT));
}

// Products read shared memory by another way than loads do, and see copies only after this.
__device__ inline void show_copies_to_products() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

__device__ inline float quick_exp2(float x) {
  float y;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));
  return y;
}

// 128 rows of 128 elements as products read them: two panels of 64 columns, in which the eight
// 16-byte pieces of a row are permuted by the row's number. It is aligned to 1,024 bytes.
struct Square {
  static constexpr int PANEL = 128 * 64;
  half_t at[2 * PANEL];

  __device__ half_t* piece(int row, int piece) {
    return at + piece / 8 * PANEL + row * 64 + (piece % 8 ^ row % 8) * 8;
  }

  // The address, the strides between panels and between runs of 8 rows, and the kind of permutation.
  __device__ unsigned long long descriptor() const {
    return shared_address(at) / 16 | (PANEL * 2ull / 16) << 16 | (1024ull / 16) << 32 | 1ull << 62;
  }
};

#define EIGHT(c, i) \
  "+f"(c[i]), "+f"(c[i + 1]), "+f"(c[i + 2]), "+f"(c[i + 3]), "+f"(c[i + 4]), "+f"(c[i + 5]), \
      "+f"(c[i + 6]), "+f"(c[i + 7])

// Keeps the compiler from moving a use of sums across the instructions that wait for them.
__device__ inline void pin(float (&c)[64]) {
#pragma unroll
  for (int i = 0; i < 64; i += 8) asm volatile("" : EIGHT(c, i)::"memory");
}

// Starts c[64x128] = a[64x128] * b across a warp group, added to c if `adds`. If BY_ROWS, each row
// of b is a term of the sum; otherwise b is transposed. Each warp holds 16 rows of a and c, in runs
// of four registers that are laid out as for `multiply_add`.
template <bool BY_ROWS>
__device__ inline void start_product(float (&c)[64], const unsigned (&a)[32], const Square& b,
                                     bool adds) {
  const unsigned long long descriptor = b.descriptor();
  pin(c);
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
  for (int k = 0; k < 8; k++) {
    const int elements = BY_ROWS ? k * 16 * 64 : k / 4 * Square::PANEL + k % 4 * 16;
    asm volatile(
        "{ .reg .pred adds; setp.ne.b32 adds, %69, 0;"
        "  wgmma.mma_async.sync.aligned.m64n128k16.f32." HALF "." HALF
        "  {%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15,"
        "   %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31,"
        "   %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47,"
        "   %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63},"
        "  {%64, %65, %66, %67}, %68, adds, 1, 1, %70; }"
        : EIGHT(c, 0), EIGHT(c, 8), EIGHT(c, 16), EIGHT(c, 24), EIGHT(c, 32), EIGHT(c, 40),
          EIGHT(c, 48), EIGHT(c, 56)
        : "r"(a[4 * k]), "r"(a[4 * k + 1]), "r"(a[4 * k + 2]), "r"(a[4 * k + 3]),
          "l"(descriptor + elements / 8), "r"(int(adds || k > 0)), "n"(int(BY_ROWS)));
  }
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// Waits for the product into c, after which LATER more were started.
template <int LATER>
__device__ inline void await_product(float (&c)[64]) {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(LATER) : "memory");
  pin(c);
}
