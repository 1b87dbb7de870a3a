// The instructions of ptx.cu, as NVIDIA's manual defines them. A warp is half of a wavefront here.

#if USE_F16
inline float widen(half_t bits) { return __builtin_bit_cast(_Float16, bits); }
inline unsigned nearest(float value) { return __builtin_bit_cast(half_t, (_Float16)value); }
#else
inline float widen(half_t bits) { return __uint_as_float(bits << 16); }
inline unsigned nearest(float value) {
  const unsigned bits = __float_as_uint(value);
  return value != value ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}
#endif

inline unsigned narrow_pair(float first, float second) { return nearest(first) | nearest(second) << 16; }

inline void start_copy(half_t* target, const half_t* source, bool wanted) {
  *(uint4*)target = wanted ? *(const uint4*)source : uint4{};
}

inline void end_copies() {}
inline void await_copies() { __syncthreads(); }
inline void await_copies_but_last() { __syncthreads(); }

inline const Mail* across_warp(Mail mine) {
  const Mail* all = machine->exchange(mine);
  return all + threadIdx.x % WAVEFRONT / WARP * WARP;
}

inline bool any_lane(bool holds) {
  const Mail* lanes = across_warp({{holds}});
  for (int lane = 0; lane < WARP; lane++) holds |= lanes[lane].words[0];
  return holds;
}

inline float quick_exp2(float x) { return exp2f(x); }

inline float from_lane(float value, int lane) {
  return __uint_as_float(across_warp({{__float_as_uint(value)}})[lane].words[0]);
}

inline void load_matrices(unsigned (&m)[4], const half_t* row, bool transposed = false) {
  const Mail* rows = across_warp({{unsigned((long)row), unsigned((long)row >> 32)}});
  const int r = threadIdx.x % WARP / 4, k = threadIdx.x % 4 * 2;
  for (int i = 0; i < 4; i++) {
    const auto at = [&](int row, int column) { return (*(const half_t**)&rows[8 * i + row])[column]; };
    m[i] = transposed ? at(k, r) | at(k + 1, r) << 16 : at(r, k) | at(r, k + 1) << 16;
  }
}

inline void load_matrices_transposed(unsigned (&m)[4], const half_t* row) { load_matrices(m, row, true); }

inline void multiply_add(float (&c)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
  const Mail* lanes = across_warp({{a[0], a[1], a[2], a[3], b0, b1}});
  for (int i = 0; i < 4; i++) {
    const int row = threadIdx.x % WARP / 4, column = threadIdx.x % 4 * 2 + i % 2;
    for (int k = 0; k < 16; k++) {
      c[i] += widen(lanes[4 * row + k % 8 / 2].words[k / 8 * 2 + i / 2] >> k % 2 * 16) *
              widen(lanes[4 * column + k % 8 / 2].words[4 + k / 8] >> k % 2 * 16);
    }
  }
}
