// The arithmetic that all kernels for tensor cores share, and so the reason why they give the same bits.
//
// A lane has a share of its warp's 16 rows, in the layout of `multiply_add`: element i of its scores or
// sums lies in column `column_of(i) + lane % 4 * 2`, in its upper row or in the one 8 below. If HALVES
// is 1, the warp has only upper rows.

constexpr int TOKEN_HALVES = GROUP <= 8 ? 1 : 2;
constexpr int SCORES = STEP_KEYS / 2;
__device__ constexpr int half_of(int i) { return i / 2 % 2; }
__device__ constexpr int column_of(int i) { return i / 4 * 8 + i % 2; }
__device__ inline int lane_column() { return threadIdx.x % 4 * 2; }

// The running softmax of one segment.
template <int HALVES>
struct Softmax {
  // The base follows the greatest score only when that is so far ahead, so sums seldom need shrinking.
  static constexpr float SLACK = 8.f;

  Mass mass[2] = {no_mass(), no_mass()};  // the totals are over this lane's columns only
  float shrink[2];

  __device__ static void mask(float (&scores)[SCORES], const Tile& tile, int upper_row, int first_key) {
    if (first_key >= tile.seen_from(tile.end_of(tile.row_to - 1)) &&
        first_key + STEP_KEYS <= tile.end_of(tile.row_from))
      return;
#pragma unroll
    for (int half = 0; half < HALVES; half++) {
      const int end = tile.end_of(min(upper_row + 8 * half, tile.row_to - 1)),
                from = min(tile.seen_from(end), end);
      const int first = first_key + lane_column() - from;
#pragma unroll
      for (int i = 0; i < SCORES; i++) {
        if (half_of(i) == half && unsigned(first + column_of(i)) >= unsigned(end - from))
          scores[i] = minus_infinity();
      }
    }
  }

  // Turns a step's products into weights. `scale` turns a product into a score in base 2.
  __device__ void weigh(float (&scores)[SCORES], float scale) {
    float top[4] = {scores[0], scores[1], scores[2], scores[3]};
#pragma unroll
    for (int i = 4; i < SCORES; i++) top[i % 4] = fmaxf(top[i % 4], scores[i]);
#pragma unroll
    for (int half = 0; half < HALVES; half++) {
      const float greatest =
          __fmul_rn(across_lanes<4>(fmaxf(top[2 * half], top[2 * half + 1]), Max()), scale);
      const float base = greatest > mass[half].base + SLACK ? greatest : mass[half].base;
      shrink[half] = quick_exp2(mass[half].base - base);
      mass[half] = {base, __fmul_rn(mass[half].total, shrink[half])};
    }
#pragma unroll
    for (int i = 0; i < SCORES; i++) {
      scores[i] = half_of(i) < HALVES ? quick_exp2(fmaf(scores[i], scale, -mass[half_of(i)].base)) : 0.f;
      mass[half_of(i)].total += scores[i];
    }
  }

  template <int SUMS>
  __device__ void shrink_sums(float (&sums)[SUMS]) const {
    if (!any_lane(shrink[0] != 1.f || (HALVES > 1 && shrink[1] != 1.f))) return;
#pragma unroll
    for (int i = 0; i < SUMS; i++) {
      if (half_of(i) < HALVES) sums[i] = __fmul_rn(sums[i], shrink[half_of(i)]);
    }
  }

  __device__ void end_segment(Mass (&ended)[2]) {
#pragma unroll
    for (int half = 0; half < HALVES; half++) {
      ended[half] = {mass[half].base, across_lanes<4>(mass[half].total, Sum())};
      mass[half] = no_mass();
    }
  }
};

__device__ inline void narrow_weights(unsigned (&weights)[SCORES / 2], const float (&scores)[SCORES]) {
#pragma unroll
  for (int i = 0; i < SCORES / 2; i++) weights[i] = narrow_pair(scores[2 * i], scores[2 * i + 1]);
}
