// The attention of tiles.cu for any GPU. Threads meet only in shared memory, so the width of a
// wavefront does not matter. Each part of a step is dealt out among all of them, which keeps them
// busy on the few rows of a single token too.

// What one load brings.
struct alignas(16) Piece {
  half_t at[8];
};

constexpr int HEAD_PIECES = HEAD_DIM / 8;
constexpr int PIECES_PER_THREAD = PROMPT_ROWS * HEAD_PIECES / ATTENTION_THREADS;
static_assert(PROMPT_ROWS * HEAD_PIECES % ATTENTION_THREADS == 0, "no piece is left over");

// One row's running softmax. Its size is no multiple of 32 words, to spread rows over the banks.
struct Softmax {
  float weights[STEP_KEYS];  // of this step's keys; scores until they are weighed
  Mass mass;
  float shrink;  // what the sums so far are worth after this step

  __device__ void weigh(bool afresh) {
    if (afresh) mass = no_mass();
    float base = mass.base, sum = 0.f;
    for (int key = 0; key < STEP_KEYS; key++) base = fmaxf(base, weights[key]);
    for (int key = 0; key < STEP_KEYS; key++) sum += weights[key] = exp2f(weights[key] - base);
    shrink = exp2f(mass.base - base);
    mass = {base, fmaf(mass.total, shrink, sum)};
  }

  // `values` is a piece of the step's first value.
  __device__ void gather(const half_t* values, float (&sums)[8]) const {
#pragma unroll
    for (int d = 0; d < 8; d++) sums[d] *= shrink;
#pragma unroll 4
    for (int key = 0; key < STEP_KEYS; key++) {
      const Piece value = *(const Piece*)(values + key * PITCH);
#pragma unroll
      for (int d = 0; d < 8; d++) sums[d] = fmaf(weights[key], widen(value.at[d]), sums[d]);
    }
  }
};

__device__ inline float head_product(const half_t* query, const half_t* key) {
  float sum = 0.f;
#pragma unroll 4
  for (int i = 0; i < HEAD_PIECES; i++) {
    const Piece a = ((const Piece*)query)[i], b = ((const Piece*)key)[i];
#pragma unroll
    for (int d = 0; d < 8; d++) sum = fmaf(widen(a.at[d]), widen(b.at[d]), sum);
  }
  return sum;
}

// A thread's eight dimensions of a row.
struct RowPiece {
  float sums[8] = {}, folded[8] = {};  // of this segment, and of those before it
  Mass whole = no_mass();

  __device__ void end_segment(Mass mass, Partial* partial, int column) {
    const Fold fold(whole, mass);
    if (partial && column == 0) partial->mass = mass;
#pragma unroll
    for (int d = 0; d < 8; d++) {
      if (partial) partial->sums[column + d] = sums[d];
      folded[d] = fold(folded[d], sums[d]);
      sums[d] = 0.f;
    }
  }
};

// Gives the action each of the thread's pieces, with its row within the tile and its first dimension.
template <typename Action>
__device__ inline void for_each(RowPiece (&pieces)[PIECES_PER_THREAD], int rows, Action action) {
#pragma unroll
  for (int i = 0; i < PIECES_PER_THREAD; i++) {
    const int piece = i * ATTENTION_THREADS + threadIdx.x;
    if (piece / HEAD_PIECES < rows) action(pieces[i], piece / HEAD_PIECES, piece % HEAD_PIECES * 8);
  }
}

extern "C" __global__ void __launch_bounds__(ATTENTION_THREADS)
    attend(const Tile* __restrict__ tiles, const int* __restrict__ tables, const half_t* qkv,
           const half_t* layer, float scale, half_t* output, Partial* partials) {
  __shared__ __align__(16) half_t step[STEP_KEYS * PITCH];  // its keys, and then their values
  __shared__ Softmax softmax[PROMPT_ROWS];
  let_next_start();
  const Tile tile = tiles[blockIdx.x / KV_HEADS];
  const int kv_head = blockIdx.x % KV_HEADS, rows = tile.rows(), thread = threadIdx.x;
  const PagedHead keys(tile, tables, layer, kv_head, false), values(tile, tables, layer, kv_head, true);
  RowPiece pieces[PIECES_PER_THREAD];
  await_earlier();

  bool afresh = true;
  for (int first = tile.first_step(), segment = 0; first < tile.key_to; first += STEP_KEYS) {
    keys.start_step(step, first);
    await_copies();
    for (int i = thread; i < rows * STEP_KEYS; i += ATTENTION_THREADS) {
      const int row = tile.row_from + i / STEP_KEYS, key = i % STEP_KEYS, end = tile.end_of(row);
      const half_t* query = qkv + tile.offset(kv_head, row, QKV_WIDTH);
      const bool visible = first + key >= tile.seen_from(end) && first + key < end;
      softmax[i / STEP_KEYS].weights[key] =
          visible ? head_product(query, step + key * PITCH) * scale : minus_infinity();
    }
    __syncthreads();
    values.start_step(step, first);
    if (thread < rows) softmax[thread].weigh(afresh);
    await_copies();
    afresh = first + STEP_KEYS >= tile.key_to || starts_segment(first + STEP_KEYS);
    for_each(pieces, rows, [&](RowPiece& piece, int row, int column) {
      softmax[row].gather(step + column, piece.sums);
      if (!afresh) return;
      const int index = tile.partial_index(segment, tile.row_from + row, kv_head);
      piece.end_segment(softmax[row].mass, tile.is_split() ? partials + index : nullptr, column);
    });
    segment += afresh;
    __syncthreads();
  }

  if (tile.is_split()) return;
  for_each(pieces, rows, [&](RowPiece& piece, int row, int column) {
    half_t* target = output + tile.offset(kv_head, tile.row_from + row, HEADS * HEAD_DIM) + column;
#pragma unroll
    for (int d = 0; d < 8; d++) target[d] = narrow(piece.folded[d] * piece.whole.share());
  });
}
