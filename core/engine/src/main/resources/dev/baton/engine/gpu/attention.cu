// The attention of tiles.cu on NVIDIA's tensor cores, with 16 rows to a warp.

// A lane's share of its warp's 16 rows, in the layout of `multiply_add`. Index `half` is 0 for the
// lane's upper row and 1 for the one 8 below.
struct Rows {
  unsigned queries[HEAD_DIM / 16][4];
  float scores[STEP_KEYS / 8][4];
  float sums[HEAD_DIM / 8][4] = {};
  float greatest[2] = {NO_SCORE, NO_SCORE};
  float total[2] = {};  // over this lane's columns only

  __device__ void score(const half_t* keys, int lane) {
    const half_t* mine = keys + (lane / 16 * 8 + lane % 8) * PITCH + lane / 8 % 2 * 8;
#pragma unroll
    for (int i = 0; i < STEP_KEYS / 2; i++) scores[i / 4][i % 4] = 0.f;
#pragma unroll
    for (int d = 0; d < HEAD_DIM / 16; d++) {
#pragma unroll
      for (int k = 0; k < STEP_KEYS / 16; k++) {
        unsigned m[4];
        load_matrices(m, mine + k * 16 * PITCH + d * 16);
        multiply_add(scores[2 * k], queries[d], m[0], m[1]);
        multiply_add(scores[2 * k + 1], queries[d], m[2], m[3]);
      }
    }
  }

  // Turns one row's scores into weights. Counted from this lane's first key, the row's window ends
  // at `end`, and the tile has only the first `visible` of its keys.
  __device__ void weigh(int half, int end, int visible, float scale) {
    float top = greatest[half];
#pragma unroll
    for (int i = 0; i < STEP_KEYS / 4; i++) {
      float& score = scores[i / 2][2 * half + i % 2];
      const bool seen = i / 2 * 8 + i % 2 < visible && in_window(i / 2 * 8 + i % 2, end);
      score = seen ? score * scale : minus_infinity();
      top = fmaxf(top, score);
    }
    top = across_lanes<4>(top, Max());
    const float shrink = exp2f(greatest[half] - top);
    greatest[half] = top;
    total[half] *= shrink;
#pragma unroll
    for (int i = 0; i < HEAD_DIM / 4; i++) sums[i / 2][2 * half + i % 2] *= shrink;
#pragma unroll
    for (int i = 0; i < STEP_KEYS / 4; i++) {
      float& score = scores[i / 2][2 * half + i % 2];
      score = exp2f(score - top);
      total[half] += score;
    }
  }

  __device__ void gather(const half_t* values, int lane) {
    const half_t* mine = values + lane % 16 * PITCH + lane / 16 * 8;
#pragma unroll
    for (int k = 0; k < STEP_KEYS / 16; k++) {
      const float *left = scores[2 * k], *right = scores[2 * k + 1];
      const unsigned weights[4] = {narrow_pair(left[0], left[1]), narrow_pair(left[2], left[3]),
                                   narrow_pair(right[0], right[1]), narrow_pair(right[2], right[3])};
#pragma unroll
      for (int d = 0; d < HEAD_DIM / 16; d++) {
        unsigned m[4];
        load_matrices_transposed(m, mine + k * 16 * PITCH + d * 16);
        multiply_add(sums[2 * d], weights, m[0], m[1]);
        multiply_add(sums[2 * d + 1], weights, m[2], m[3]);
      }
    }
  }
};

extern "C" __global__ void __launch_bounds__(ATTENTION_THREADS)
    attend(const Tile* __restrict__ tiles, const int* __restrict__ tables,
           const half_t* __restrict__ qkv, const half_t* __restrict__ layer, float scale,
           half_t* __restrict__ output, Partial* __restrict__ partials) {
  __shared__ __align__(16) half_t keys[STEP_KEYS * PITCH];
  __shared__ __align__(16) half_t values[STEP_KEYS * PITCH];
  const Tile tile = tiles[blockIdx.x / KV_HEADS];
  if (tile.row_from == tile.row_to) return;
  const int kv_head = blockIdx.x % KV_HEADS;
  const int* blocks = tables + tile.table;
  const half_t* key_head = layer + kv_head * HEAD_STRIDE;
  const half_t* value_head = key_head + KV_HEADS * HEAD_STRIDE;
  if (tile.key_to > 0) start_step(keys, key_head, blocks, tile.key_from, tile.key_to);

  const int lane = threadIdx.x % WARP, column = lane % 4 * 2;
  const int warp_row = tile.row_from + threadIdx.x / WARP * 16;
  const bool has_rows = warp_row < tile.row_to;  // the other warps only help to copy
  Rows rows;
  int window_end[2], key_end[2];
#pragma unroll
  for (int half = 0; half < 2; half++) {
    const int row = min(warp_row + lane / 4 + 8 * half, tile.row_to - 1);
    window_end[half] = tile.first_position + row / GROUP + 1;
    key_end[half] = min(window_end[half], tile.key_to);
    const half_t* query = qkv + row_offset(tile, kv_head, row, QKV_WIDTH) + column;
#pragma unroll
    for (int d = 0; d < HEAD_DIM / 8; d++) {
      rows.queries[d / 2][d % 2 * 2 + half] = *(const unsigned*)(query + d * 8);
    }
  }

  // Values arrive while keys are scored, and the next keys while values are gathered.
  for (int key = tile.key_from; key < tile.key_to; key += STEP_KEYS) {
    await_copies();
    start_step(values, value_head, blocks, key, tile.key_to);
    if (has_rows) rows.score(keys, lane);
    await_copies();
    if (key + STEP_KEYS < tile.key_to) {
      start_step(keys, key_head, blocks, key + STEP_KEYS, tile.key_to);
    }
    if (has_rows) {
      rows.weigh(0, window_end[0] - key - column, key_end[0] - key - column, scale);
      rows.weigh(1, window_end[1] - key - column, key_end[1] - key - column, scale);
      rows.gather(values, lane);
    }
  }

#pragma unroll
  for (int half = 0; half < 2; half++) {
    const int row = warp_row + lane / 4 + 8 * half;
    const float total = across_lanes<4>(rows.total[half], Sum());
    if (row >= tile.row_to) continue;
    if (tile.part < 0) {
      half_t* target = output + row_offset(tile, kv_head, row, HEADS * HEAD_DIM) + column;
      const float share = share_of(total);
#pragma unroll
      for (int d = 0; d < HEAD_DIM / 8; d++) {
        *(unsigned*)(target + d * 8) =
            narrow_pair(rows.sums[d][2 * half] * share, rows.sums[d][2 * half + 1] * share);
      }
    } else {
      Partial& partial = partials[partial_index(tile.part, kv_head, row - tile.row_from)];
      if (column == 0) {
        partial.greatest = rows.greatest[half];
        partial.total = total;
      }
#pragma unroll
      for (int d = 0; d < HEAD_DIM / 8; d++) {
        *(float2*)(partial.values + d * 8 + column) =
            make_float2(rows.sums[d][2 * half], rows.sums[d][2 * half + 1]);
      }
    }
  }
}
