// What primitives.cu leaves open, in plain C++ for any GPU.

__device__ inline float widen(half_t bits) {
#if USE_F16
  // Scaling corrects the exponent's bias, for subnormal numbers too.
  const unsigned sign = (bits & 0x8000u) << 16, rest = (bits & 0x7fffu) << 13;
  const bool finite = (bits & 0x7c00u) != 0x7c00u;
  return __uint_as_float(
      sign | (finite ? __float_as_uint(__uint_as_float(rest) * 0x1p112f) : rest | 0x7f800000u));
#else
  return __uint_as_float((unsigned)bits << 16);
#endif
}

// Drops the lowest DROPPED bits, and rounds a tie to the even side.
template <int DROPPED>
__device__ inline unsigned round_off(unsigned bits) {
  return (bits + (1u << (DROPPED - 1)) - 1 + (bits >> DROPPED & 1)) >> DROPPED;
}

__device__ inline unsigned narrow_one(float value) {
  const unsigned bits = __float_as_uint(value), size = bits & 0x7fffffffu;
  if (size > 0x7f800000u) return 0x7fffu;  // NaN
#if USE_F16
  const unsigned sign = bits >> 16 & 0x8000u;
  if (size >= __float_as_uint(0x1p16f)) return sign | 0x7c00u;
  if (size >= __float_as_uint(0x1p-14f)) return sign | round_off<13>(size - (112u << 23));
  // Above 0.5 floats are as far apart as subnormal f16s, so the sum rounds it.
  return sign | (__float_as_uint(__uint_as_float(size) + 0.5f) - __float_as_uint(0.5f));
#else
  return round_off<16>(bits);
#endif
}

__device__ inline unsigned narrow_pair(float first, float second) {
  return narrow_one(first) | narrow_one(second) << 16;
}

__device__ inline void start_copy(half_t* target, const half_t* source, bool wanted) {
  *(uint4*)target = wanted ? *(const uint4*)source : make_uint4(0, 0, 0, 0);
}

__device__ inline void await_copies() { __syncthreads(); }

__device__ inline float quick_exp2(float x) { return exp2f(x); }
