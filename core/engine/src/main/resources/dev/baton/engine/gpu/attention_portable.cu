// The attention of tiles.cu for any GPU. Threads meet only in shared memory, so the width of a
// wavefront does not matter. Each part of a step is dealt out among all of them, which keeps them
// busy on the few rows of a single token too.

// What one load brings.
struct alignas(16) Piece {
  half_t at[8];
};

constexpr int HEAD_PIECES = HEAD_DIM / 8;
constexpr int PIECES_PER_THREAD = TILE_ROWS * HEAD_PIECES / ATTENTION_THREADS;
static_assert(TILE_ROWS * HEAD_PIECES % ATTENTION_THREADS == 0, "no piece is left over");

// One row's running softmax. Its size is an odd number of words, to spread rows over the banks.
struct Softmax {
  float weights[STEP_KEYS];  // of this step's keys; scores until they are weighed
  float greatest;
  float total;
  float shrink;  // what the sums so far are worth after this step

  __device__ void weigh() {
    float top = greatest, sum = 0.f;
    for (int key = 0; key < STEP_KEYS; key++) top = fmaxf(top, weights[key]);
    for (int key = 0; key < STEP_KEYS; key++) sum += weights[key] = exp2f(weights[key] - top);
    shrink = exp2f(greatest - top);
    total = total * shrink + sum;
    greatest = top;
  }

  // `values` is a piece of the step's first value.
  __device__ void gather(const half_t* values, float (&sums)[8]) const {
#pragma unroll
    for (int d = 0; d < 8; d++) sums[d] *= shrink;
#pragma unroll 4
    for (int key = 0; key < STEP_KEYS; key++) {
      const Piece value = *(const Piece*)(values + key * PITCH);
#pragma unroll
      for (int d = 0; d < 8; d++) sums[d] += weights[key] * widen(value.at[d]);
    }
  }
};

__device__ inline float head_product(const half_t* query, const half_t* key) {
  float sum = 0.f;
#pragma unroll 4
  for (int i = 0; i < HEAD_PIECES; i++) {
    const Piece a = ((const Piece*)query)[i], b = ((const Piece*)key)[i];
#pragma unroll
    for (int d = 0; d < 8; d++) sum += widen(a.at[d]) * widen(b.at[d]);
  }
  return sum;
}

extern "C" __global__ void __launch_bounds__(ATTENTION_THREADS)
    attend(const Tile* __restrict__ tiles, const int* __restrict__ tables,
           const half_t* __restrict__ qkv, const half_t* __restrict__ layer, float scale,
           half_t* __restrict__ output, Partial* __restrict__ partials) {
  __shared__ __align__(16) half_t step[STEP_KEYS * PITCH];  // its keys, and then their values
  __shared__ Softmax softmax[TILE_ROWS];
  const Tile tile = tiles[blockIdx.x / KV_HEADS];
  const int kv_head = blockIdx.x % KV_HEADS, rows = tile.row_to - tile.row_from;
  const int thread = threadIdx.x;
  const int* blocks = tables + tile.table;
  const half_t* key_head = layer + kv_head * HEAD_STRIDE;
  if (thread < rows) {
    softmax[thread].greatest = NO_SCORE;
    softmax[thread].total = 0.f;
  }
  __syncthreads();

  float sums[PIECES_PER_THREAD][8] = {};
  for (int first = tile.key_from; first < tile.key_to; first += STEP_KEYS) {
    start_step(step, key_head, blocks, first, tile.key_to);
    await_copies();
    for (int i = thread; i < rows * STEP_KEYS; i += ATTENTION_THREADS) {
      const int row = tile.row_from + i / STEP_KEYS, key = i % STEP_KEYS;
      const int end = tile.first_position + row / GROUP + 1;
      const bool visible = first + key < min(end, tile.key_to) && in_window(first + key, end);
      const half_t* query = qkv + row_offset(tile, kv_head, row, QKV_WIDTH);
      softmax[i / STEP_KEYS].weights[key] =
          visible ? head_product(query, step + key * PITCH) * scale : minus_infinity();
    }
    __syncthreads();
    start_step(step, key_head + KV_HEADS * HEAD_STRIDE, blocks, first, tile.key_to);
    if (thread < rows) softmax[thread].weigh();
    await_copies();
#pragma unroll
    for (int i = 0; i < PIECES_PER_THREAD; i++) {
      const int piece = i * ATTENTION_THREADS + thread, row = piece / HEAD_PIECES;
      if (row < rows) softmax[row].gather(step + piece % HEAD_PIECES * 8, sums[i]);
    }
    __syncthreads();
  }

#pragma unroll
  for (int i = 0; i < PIECES_PER_THREAD; i++) {
    const int piece = i * ATTENTION_THREADS + thread;
    const int row = piece / HEAD_PIECES, column = piece % HEAD_PIECES * 8;
    if (row >= rows) continue;
    if (tile.part < 0) {
      half_t* target = output + row_offset(tile, kv_head, tile.row_from + row, HEADS * HEAD_DIM);
#pragma unroll
      for (int d = 0; d < 8; d++) {
        target[column + d] = narrow(sums[i][d] * share_of(softmax[row].total));
      }
    } else {
      Partial& partial = partials[partial_index(tile.part, kv_head, row)];
      if (column == 0) {
        partial.greatest = softmax[row].greatest;
        partial.total = softmax[row].total;
      }
#pragma unroll
      for (int d = 0; d < 8; d++) partial.values[column + d] = sums[i][d];
    }
  }
}
