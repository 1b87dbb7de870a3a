// Causal attention over the paged pool, for prompts and for single tokens alike.
//
// The query heads that share a KV head are stacked: row r of a slice is head r % GROUP of its token
// r / GROUP. A group of threads takes one tile of rows for one KV head. Unless WINDOW is 0, the token
// at position p sees only the keys in (p - WINDOW, p], and earlier blocks may be gone.
//
// A row gets the same bits in any tile, because positions alone decide the order of its sums:
//   - Keys are walked in steps that start at multiples of STEP_KEYS, with a running softmax.
//   - The softmax starts afresh in each segment, and segments are folded in order: by the tile's own
//     group, or by merge.cu if the tile was split among several.
//   - A step or a segment of which a row sees nothing leaves its numbers exactly as they were.
//   - Each rounding is spelled out, so that a compiler cannot fuse two kernels' operations differently.

constexpr int GROUP = HEADS / KV_HEADS;

// A step's keys come in runs that lie in one block.
constexpr int RUN = BLOCK_SIZE < STEP_KEYS ? BLOCK_SIZE : STEP_KEYS;

// AttentionPlanner.java makes tiles and splits. One that only fills a graph's grid has no rows.
struct Tile {
  int first_token;     // of the slice, within the batch
  int first_position;  // of the slice, within its sequence
  int table;           // where the sequence's list of blocks would start if none were gone
  int row_from, row_to;
  int key_from, key_to;
  int partial;  // where its partial results start, by segment and then by row; -1 if it is not split

  __device__ int rows() const { return row_to - row_from; }
  __device__ bool is_split() const { return partial >= 0; }
  __device__ int first_step() const { return key_from & -STEP_KEYS; }
  __device__ bool has_run(int first_key) const { return first_key + RUN > key_from && first_key < key_to; }

  // The row sees the keys in [seen_from(end), end).
  __device__ int end_of(int row) const { return first_position + row / GROUP + 1; }
  __device__ int seen_from(int end) const {
    return WINDOW && end - WINDOW > key_from ? end - WINDOW : key_from;
  }

  // Where a row lies in a matrix that has `width` elements for each token.
  __device__ long long offset(int kv_head, int row, int width) const {
    return (long long)(first_token + row / GROUP) * width + (kv_head * GROUP + row % GROUP) * HEAD_DIM;
  }

  __device__ int partial_index(int segment, int row, int kv_head) const {
    return (partial + segment * rows() + row - row_from) * KV_HEADS + kv_head;
  }
};

// Segments.java has the same rule, and its reasons.
__device__ inline bool starts_segment(int key) {
  const int power = 1 << (31 - __clz(key | 2 * SHORT_SEGMENT));
  const int keys = power / 32 > LONG_SEGMENT ? power / 32 : min(power / 2, LONG_SEGMENT);
  return (key & (min(keys, MAX_SEGMENT) - 1)) == 0;
}

// A row's weights over some keys. Each is 2 to the power of its score less `base`.
struct alignas(8) Mass {
  float base, total;

  // What to multiply the row's sums by. A padded row has no keys, and becomes zeros.
  __device__ float share() const { return total == 0.f ? 0.f : 1.f / total; }
};

// The base is finite, so that a row that sees no key gives no NaN.
__device__ inline Mass no_mass() { return {-1e30f, 0.f}; }

// Adds a segment to those before it. If either has no keys, the result is exactly the other.
struct Fold {
  float earlier, later;

  __device__ Fold(Mass& whole, Mass segment) {
    const float base = fmaxf(whole.base, segment.base);
    earlier = quick_exp2(whole.base - base);
    later = quick_exp2(segment.base - base);
    whole = {base, (*this)(whole.total, segment.total)};
  }

  __device__ float operator()(float whole, float segment) const {
    return fmaf(segment, later, __fmul_rn(whole, earlier));
  }
};

// One row's sums over one segment.
struct Partial {
  float sums[HEAD_DIM];
  Mass mass;
};
