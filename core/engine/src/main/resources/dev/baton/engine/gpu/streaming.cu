// For kernels that stream weights through registers, and for those that overlap their neighbours.

constexpr int PIECE = 8;  // elements in 16 bytes

struct Floats {
  float at[PIECE];

  __device__ explicit Floats(uint4 piece) {
    const unsigned words[] = {piece.x, piece.y, piece.z, piece.w};
#pragma unroll
    for (int i = 0; i < PIECE; i++) at[i] = widen(half_t(words[i / 2] >> i % 2 * 16));
  }

  __device__ void add_dot(const Floats& other, float& sum) const {
#pragma unroll
    for (int i = 0; i < PIECE; i++) sum += at[i] * other.at[i];
  }
};

__device__ inline uint4 load_piece(const half_t* source) { return *(const uint4*)source; }

#if HOPPER
__device__ inline void prefetch(const half_t* line) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(line));
}
#else
__device__ inline void prefetch(const half_t*) {}
#endif

// The compiler would move `load_once` behind `await_earlier`, since it takes its source as constant.
__device__ inline uint4 load_once_in_order(const half_t* source) {
#if HOPPER
  uint4 piece;
  asm volatile("ld.global.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(piece.x), "=r"(piece.y), "=r"(piece.z), "=r"(piece.w)
               : "l"(source)
               : "memory");
  return piece;
#else
  return load_piece(source);
#endif
}

// A warp multiplies `x` by ROWS rows, and has RUN pieces of each in flight in a lane. The first of
// them are on their way before `x` is awaited.
template <int RUN, int ROWS, typename Row>
__device__ inline void multiply_rows(float (&sums)[ROWS], const half_t* x, int depth, Row row) {
#pragma unroll 1
  for (int from = 0; from < depth; from += RUN * WARP * PIECE) {
    const auto term = [&](int i) { return from + (i * WARP + int(threadIdx.x % WARP)) * PIECE; };
    const auto exists = [&](int i) { return depth % (RUN * WARP * PIECE) == 0 || term(i) < depth; };
    uint4 weights[ROWS][RUN];
#pragma unroll
    for (int i = 0; i < ROWS * RUN; i++) {
      weights[i / RUN][i % RUN] =
          exists(i % RUN) ? load_once_in_order(row(i / RUN) + term(i % RUN)) : uint4{};
    }
    await_earlier();
#pragma unroll
    for (int i = 0; i < RUN; i++) {
      const Floats factor(exists(i) ? load_piece(x + term(i)) : uint4{});
#pragma unroll
      for (int r = 0; r < ROWS; r++) factor.add_dot(Floats(weights[r][i]), sums[r]);
    }
  }
#pragma unroll
  for (int r = 0; r < ROWS; r++) sums[r] = across_lanes<WARP>(sums[r], Sum());
}
