// Causal attention over the paged pool, for prompts and for single tokens alike.
//
// The query heads that share a KV head are stacked: row r of a slice is head r % GROUP of its token
// r / GROUP. A group of threads takes one tile of rows for one KV head, and walks its keys in
// steps with a running softmax. When a tile's keys are divided among several groups, each leaves a
// partial result for merge.cu.
//
// Unless WINDOW is 0, the token at position p sees only the keys in (p - WINDOW, p]. A tile's keys
// then start in the block that holds the first key of its first row. Earlier blocks may be gone.
//
// attention.cu takes any tile, and attention_portable.cu is its twin. attention_token.cu is faster
// for one token, and attention_hopper.cu for long prompts.

constexpr int GROUP = HEADS / KV_HEADS;
constexpr int ATTENTION_THREADS = TILE_ROWS / 16 * WARP;

// The padding puts eight consecutive rows in different banks.
constexpr int PITCH = HEAD_DIM + 8;

// A softmax's greatest score before any key. It is finite, so that a row that sees none gives no NaN.
constexpr float NO_SCORE = -1e30f;

// AttentionPlanner.java makes tiles and splits. One that only fills a graph's grid has no rows.
struct Tile {
  int first_token;     // of the slice, within the batch
  int first_position;  // of the slice, within its sequence
  int table;           // where the sequence's list of blocks would start if none were gone
  int row_from, row_to;
  int key_from, key_to;
  int part;  // where to leave a partial result, or -1 if these are all of the keys
};

struct Split {
  Tile first;  // the others have the same rows, and the parts that follow its own
  int parts;
};

// One row's softmax over some of its keys, not yet divided by its total. Scores are in base 2.
struct Partial {
  float values[HEAD_DIM];
  float greatest;
  float total;
};

// One dimension of a row, over the keys of several partial results.
struct Joined {
  float value = 0.f, greatest = NO_SCORE, total = 0.f;

  __device__ void add(const Partial& partial, int dimension) {
    const float top = fmaxf(greatest, partial.greatest);
    const float shrink = exp2f(greatest - top), weight = exp2f(partial.greatest - top);
    total = total * shrink + partial.total * weight;
    value = value * shrink + partial.values[dimension] * weight;
    greatest = top;
  }
};

// Whether a token that sees no key from `end` on is near enough to this one. Both may be counted
// from anywhere.
__device__ inline bool in_window(int key, int end) { return WINDOW == 0 || key >= end - WINDOW; }

// What to multiply a row's sums by. A padded row has no keys, and becomes zeros.
__device__ inline float share_of(float total) { return total == 0.f ? 0.f : 1.f / total; }

// Where a row lies in a matrix that has `width` elements for each token.
__device__ inline long long row_offset(const Tile& tile, int kv_head, int row, int width) {
  return (long long)(tile.first_token + row / GROUP) * width +
         (kv_head * GROUP + row % GROUP) * HEAD_DIM;
}

__device__ inline int partial_index(int part, int kv_head, int row_in_tile) {
  return (part * KV_HEADS + kv_head) * TILE_ROWS + row_in_tile;
}

// Positions from `end` on may hold NaN, which even a weight of 0 would spread: they become zeros.
__device__ inline void start_step(half_t* target, const half_t* head, const int* blocks, int first,
                                  int end) {
  constexpr int PIECES = HEAD_DIM / 8;
#pragma unroll
  for (int base = 0; base < STEP_KEYS * PIECES; base += ATTENTION_THREADS) {
    const unsigned piece = base + threadIdx.x;
    if (base + ATTENTION_THREADS > STEP_KEYS * PIECES && piece >= STEP_KEYS * PIECES) break;
    const int row = piece / PIECES, column = piece % PIECES * 8;
    const unsigned key = min(first + row, end - 1);
    start_copy(target + row * PITCH + column,
               head + blocks[key / BLOCK_SIZE] * BLOCK_STRIDE + key % BLOCK_SIZE * HEAD_DIM + column,
               first + row < end);
  }
}
