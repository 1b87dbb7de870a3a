// For kernels that stream weights through registers.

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

// The compiler would move a read-only load (ld.global.nc) behind `await_earlier`.
__device__ inline uint4 load_once_in_order(const half_t* source) {
#if HOPPER
  uint4 piece;
  asm volatile("ld.global.L1::no_allocate.L2::256B.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(piece.x), "=r"(piece.y), "=r"(piece.z), "=r"(piece.w)
               : "l"(source)
               : "memory");
  return piece;
#else
  return load_piece(source);
#endif
}
