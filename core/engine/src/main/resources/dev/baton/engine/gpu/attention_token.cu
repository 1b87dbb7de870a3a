// The attention of tiles.cu for a tile that holds one token, whose rows all see the same keys.
// It is bound by memory, so keys and values go straight to registers, and each warp takes its own.
//
// A product's sum has no order and its outputs have any. So a lane loads 16 bytes at a time and
// hands them to the tensor cores as they lie, whichever dimensions the layout would have it hold.

constexpr int TOKEN_WARPS = ATTENTION_THREADS / WARP;
static_assert(WARP_KEYS == 16, "so that they never lie in two blocks");

// A lane's share of its warp's softmax. It scores row `lane / 4` and sums rows `lane % 4 * 2 + i`.
struct TokenRows {
  uint4 queries[HEAD_DIM / 32];
  uint4 keys[2][HEAD_DIM / 32];
  uint4 values[4][HEAD_DIM / 64];
  float sums[HEAD_DIM / 16][4] = {};  // the upper two are the next dimension's
  float greatest = NO_SCORE;
  float total = 0.f;

  // The key behind a lane's score i, and behind its value i.
  __device__ static int key_of(int lane, int i) { return lane % 4 * 2 + i % 2 + i / 2 * 8; }

  // What follows the last key may be NaN, so the last stands in for it.
  __device__ void load(const half_t* first_key, int last, int lane) {
    const half_t* first_value = first_key + KV_HEADS * HEAD_STRIDE;
#pragma unroll
    for (int i = 0; i < 2; i++) {
      const half_t* key = first_key + min(lane / 4 + 8 * i, last) * HEAD_DIM + lane % 4 * 8;
#pragma unroll
      for (int d = 0; d < HEAD_DIM / 32; d++) keys[i][d] = load_once(key + d * 32);
    }
#pragma unroll
    for (int i = 0; i < 4; i++) {
      const half_t* value = first_value + min(key_of(lane, i), last) * HEAD_DIM + lane / 4 * 8;
#pragma unroll
      for (int d = 0; d < HEAD_DIM / 64; d++) values[i][d] = load_once(value + d * 64);
    }
  }

  // The token's window ends at `end`, which like `last` is counted from the first of these keys.
  __device__ void score(float (&scores)[4], int last, int end, float scale, int lane) const {
#pragma unroll
    for (int i = 0; i < 2; i++) {
      float products[4] = {};
#pragma unroll
      for (int d = 0; d < HEAD_DIM / 32; d++) {
        multiply_add(products, {queries[d].x, 0, queries[d].y, 0}, keys[i][d].x, keys[i][d].y);
        multiply_add(products, {queries[d].z, 0, queries[d].w, 0}, keys[i][d].z, keys[i][d].w);
      }
#pragma unroll
      for (int j = 0; j < 2; j++) {
        const int key = key_of(lane, 2 * i + j);
        scores[2 * i + j] = in_window(key, end) && key <= last ? products[j] * scale : minus_infinity();
      }
    }
  }

  // Turns scores into weights.
  __device__ void weigh(float (&scores)[4], int lane) {
    const float mine = fmaxf(fmaxf(scores[0], scores[1]), fmaxf(scores[2], scores[3]));
    const float top = fmaxf(greatest, across_lanes<4>(mine, Max()));
    const float shrink = exp2f(greatest - top);
    greatest = top;
    total *= shrink;
#pragma unroll
    for (int i = 0; i < 4; i++) total += scores[i] = exp2f(scores[i] - top);
    const float shrinks[2] = {from_lane(shrink, lane % 4 * 8), from_lane(shrink, lane % 4 * 8 + 4)};
#pragma unroll
    for (int i = 0; i < HEAD_DIM / 4; i++) sums[i / 4][i % 4] *= shrinks[i % 2];
  }

  // The values are the left matrix, so that no sum is kept for the rows that a token lacks.
  __device__ void gather(const float (&weights)[4]) {
    const unsigned near = narrow_pair(weights[0], weights[1]);
    const unsigned far = narrow_pair(weights[2], weights[3]);
#pragma unroll
    for (int d = 0; d < HEAD_DIM / 16; d++) {
      unsigned of_key[4];
#pragma unroll
      for (int i = 0; i < 4; i++) of_key[i] = (&values[i][d / 4].x)[d % 4];
      multiply_add(sums[d],
                   {lower_halves(of_key[0], of_key[1]), upper_halves(of_key[0], of_key[1]),
                    lower_halves(of_key[2], of_key[3]), upper_halves(of_key[2], of_key[3])},
                   near, far);
    }
  }

  __device__ void leave(Partial (&rows)[GROUP], int lane) const {
    const float whole = across_lanes<4>(total, Sum());
    if (lane % 4 == 0 && lane / 4 < GROUP) {
      rows[lane / 4].greatest = greatest;
      rows[lane / 4].total = whole;
    }
#pragma unroll
    for (int i = 0; i < HEAD_DIM / 4; i++) {
      const int row = lane % 4 * 2 + i % 2;
      if (row < GROUP) rows[row].values[i / 16 * 64 + lane / 4 * 8 + i % 16 / 2] = sums[i / 4][i % 4];
    }
  }
};

extern "C" __global__ void __launch_bounds__(ATTENTION_THREADS, 4)
    attend_token(const Tile* __restrict__ tiles, const int* __restrict__ tables,
                 const half_t* __restrict__ qkv, const half_t* __restrict__ layer, float scale,
                 half_t* __restrict__ output, Partial* __restrict__ partials) {
  __shared__ Partial of_warp[TOKEN_WARPS][GROUP];
  const Tile tile = tiles[blockIdx.x / KV_HEADS];
  if (tile.row_from == tile.row_to) return;
  const int kv_head = blockIdx.x % KV_HEADS, warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;
  const int* blocks = tables + tile.table;

  TokenRows rows;
  const half_t* query = qkv + row_offset(tile, kv_head, min(lane / 4, GROUP - 1), QKV_WIDTH);
#pragma unroll
  for (int d = 0; d < HEAD_DIM / 32; d++) rows.queries[d] = ((const uint4*)query)[d * 4 + lane % 4];

  int key = tile.key_from + warp * WARP_KEYS;
  int block = key < tile.key_to ? blocks[key / BLOCK_SIZE] : 0;
  while (key < tile.key_to) {
    const int last = tile.key_to - 1 - key, end = tile.first_position + 1 - key;
    rows.load(layer + block * BLOCK_STRIDE + kv_head * HEAD_STRIDE + key % BLOCK_SIZE * HEAD_DIM,
              last, lane);
    key += TOKEN_WARPS * WARP_KEYS;
    if (key < tile.key_to) block = blocks[key / BLOCK_SIZE];
    float scores[4];
    rows.score(scores, last, end, scale, lane);
    rows.weigh(scores, lane);
    rows.gather(scores);
  }
  rows.leave(of_warp[warp], lane);
  __syncthreads();

  for (int i = threadIdx.x; i < GROUP * HEAD_DIM; i += ATTENTION_THREADS) {
    const int row = i / HEAD_DIM, d = i % HEAD_DIM;
    Joined joined;
#pragma unroll
    for (int w = 0; w < TOKEN_WARPS; w++) joined.add(of_warp[w][row], d);
    if (tile.part < 0) {
      output[row_offset(tile, kv_head, row, HEADS * HEAD_DIM) + d] =
          narrow(joined.value * share_of(joined.total));
    } else {
      Partial& partial = partials[partial_index(tile.part, kv_head, row)];
      partial.values[d] = joined.value;
      if (d == 0) {
        partial.greatest = joined.greatest;
        partial.total = joined.total;
      }
    }
  }
}
