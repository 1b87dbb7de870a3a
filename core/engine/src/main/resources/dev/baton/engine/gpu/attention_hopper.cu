// The attention of tiles.cu for long prompts on Hopper: tiles of 128 rows that are never split, and
// heads of 128 dimensions. One warp group copies keys and values into a ring. Two more take 64 rows
// each, so that one's softmax runs beside the other's products.

constexpr int RING_SLOTS = 6;
static_assert(HEAD_DIM == 128 && WIDE_ROWS == 128 && WIDE_KEYS == 128 &&
              WIDE_THREADS == 3 * WARP_GROUP);

// Where step 0 starts: at a multiple of BLOCK_SIZE or of WIDE_KEYS, whichever is less.
__device__ inline int first_key_of(const Tile& tile) { return WINDOW == 0 ? 0 : tile.key_from; }

// Item 2s is the keys of step s, and item 2s + 1 its values.
struct Ring {
  Square slots[RING_SLOTS];
  Barrier full[RING_SLOTS], empty[RING_SLOTS];

  __device__ void set_up() {
    if (threadIdx.x < RING_SLOTS) {
      full[threadIdx.x].set_up(WARP_GROUP);
      empty[threadIdx.x].set_up(2 * WARP_GROUP / WARP);
    }
    __syncthreads();
  }

  // Positions from `end` on become zeros, as in `start_step`.
  __device__ void put(unsigned item, const half_t* head, const int* blocks, int start, int end) {
    constexpr int RUN = BLOCK_SIZE < WIDE_KEYS ? BLOCK_SIZE : WIDE_KEYS;  // of keys in one block
    const int slot = item % RING_SLOTS, row = threadIdx.x / 16, piece = threadIdx.x % 16;
    if (item >= RING_SLOTS) empty[slot].await((item / RING_SLOTS - 1) % 2);
    half_t* target = slots[slot].piece(row, piece);
#pragma unroll 2
    for (int run = 0; run < WIDE_KEYS; run += RUN) {
      const int first = start + item / 2 * WIDE_KEYS + run;
      const half_t* source = head + blocks[min(first, end - 1) / BLOCK_SIZE] * BLOCK_STRIDE +
                             (first % BLOCK_SIZE + row) * HEAD_DIM + piece * 8;
#pragma unroll
      for (int i = 0; i < RUN; i += 8) {
        start_copy(target + (run + i) * 64, source + i * HEAD_DIM, first + row + i < end);
      }
    }
    full[slot].arrive_after_copies();
  }

  // Waits for the values of the step before this one and for this one's keys, where there are any.
  __device__ void await(int step, int steps) {
    const unsigned values = max(2 * step - 1, 0), keys = min(2 * step, 2 * steps - 1);
    full[values % RING_SLOTS].await(values / RING_SLOTS % 2);
    full[keys % RING_SLOTS].await(keys / RING_SLOTS % 2);
    show_copies_to_products();
  }

  __device__ const Square& at(unsigned item) const { return slots[item % RING_SLOTS]; }

  __device__ void give_back(unsigned item) {
    if (threadIdx.x % WARP == 0) empty[item % RING_SLOTS].arrive();
  }
};

static_assert(sizeof(Ring) + 1024 <= WIDE_SHARED_BYTES, "there is room to align it");

// A lane's share of its warp's 16 rows. Element i of the scores and sums is in row `half(i)`.
struct WideRows {
  unsigned queries[32], weights[32];
  float scores[64], sums[64];
  float greatest[2], total[2], shrink[2];
  int visible[2];  // where the row's keys end, counted from the lane's first column of step 0

  __device__ static constexpr int half(int i) { return i / 2 % 2; }

  __device__ void mask(int first_key) {
#pragma unroll
    for (int i = 0; i < 64; i++) {
      if (i / 4 * 8 + i % 2 >= visible[half(i)] - first_key ||
          !in_window(i / 4 * 8 + i % 2, visible[half(i)] - first_key)) {
        scores[i] = minus_infinity();
      }
    }
  }

  __device__ void weigh(float scale) {
    float top[2] = {greatest[0], greatest[1]}, offset[2];
#pragma unroll
    for (int i = 0; i < 64; i++) top[half(i)] = fmaxf(top[half(i)], scores[i]);
#pragma unroll
    for (int h = 0; h < 2; h++) {
      top[h] = across_lanes<4>(top[h], Max());
      shrink[h] = quick_exp2((greatest[h] - top[h]) * scale);
      greatest[h] = top[h];
      total[h] *= shrink[h];
      offset[h] = -top[h] * scale;
    }
#pragma unroll
    for (int i = 0; i < 64; i++) {
      scores[i] = quick_exp2(fmaf(scores[i], scale, offset[half(i)]));
      total[half(i)] += scores[i];
    }
  }

  __device__ void narrow_weights() {
#pragma unroll
    for (int i = 0; i < 32; i++) weights[i] = narrow_pair(scores[2 * i], scores[2 * i + 1]);
  }

  __device__ void shrink_sums() {
#pragma unroll
    for (int i = 0; i < 64; i++) sums[i] *= shrink[half(i)];
  }

  // Scores a step's keys while it gathers the values of the step before.
  template <bool MASKS>
  __device__ void step(Ring& ring, int step, int steps, float scale) {
    start_product<false>(scores, queries, ring.at(2 * step), false);
    start_product<true>(sums, weights, ring.at(2 * step - 1), true);
    await_product<1>(scores);
    ring.give_back(2 * step);
    if (MASKS) mask(step * WIDE_KEYS);
    weigh(scale);
    await_product<0>(sums);
    ring.give_back(2 * step - 1);
    narrow_weights();
    shrink_sums();
    ring.await(step + 1, steps);
  }
};

__device__ inline void attend_rows(const Tile& tile, int kv_head, int steps, Ring& ring,
                                   const half_t* qkv, float scale, half_t* output) {
  const int thread = threadIdx.x - WARP_GROUP, column = thread % 4 * 2;
  const int upper_row = tile.row_from + thread / WARP * 16 + thread % WARP / 4;
  WideRows rows = {};
#pragma unroll
  for (int half = 0; half < 2; half++) {
    const int row = min(upper_row + 8 * half, tile.row_to - 1);
    rows.visible[half] = tile.first_position + row / GROUP + 1 - first_key_of(tile) - column;
    rows.greatest[half] = NO_SCORE;
    const half_t* query = qkv + row_offset(tile, kv_head, row, QKV_WIDTH) + column;
#pragma unroll
    for (int d = 0; d < 16; d++) rows.queries[2 * d + half] = *(const unsigned*)(query + d * 8);
  }

  ring.await(0, steps);
  start_product<false>(rows.scores, rows.queries, ring.at(0), false);
  await_product<0>(rows.scores);
  ring.give_back(0);
  rows.mask(0);
  rows.weigh(scale);
  rows.narrow_weights();
  ring.await(1, steps);
  const int seen_by_all =
      (tile.first_position + tile.row_from / GROUP + 1 - first_key_of(tile)) / WIDE_KEYS;
  int step = 1;
  // The first row's window starts within step 0, and so the last row's by the end of step 1.
  if (WINDOW > 0 && step < steps) rows.step<true>(ring, step++, steps, scale);
#pragma unroll 1
  for (; step < seen_by_all; step++) rows.step<false>(ring, step, steps, scale);
#pragma unroll 1
  for (; step < steps; step++) rows.step<true>(ring, step, steps, scale);
  start_product<true>(rows.sums, rows.weights, ring.at(2 * steps - 1), true);
  await_product<0>(rows.sums);

#pragma unroll
  for (int half = 0; half < 2; half++) {
    const int row = upper_row + 8 * half;
    const float share = share_of(across_lanes<4>(rows.total[half], Sum()));
    if (row >= tile.row_to) continue;
    half_t* target = output + row_offset(tile, kv_head, row, HEADS * HEAD_DIM) + column;
#pragma unroll
    for (int d = 0; d < 16; d++) {
      *(unsigned*)(target + d * 8) =
          narrow_pair(rows.sums[4 * d + 2 * half] * share, rows.sums[4 * d + 2 * half + 1] * share);
    }
  }
}

extern "C" __global__ void __launch_bounds__(WIDE_THREADS, 1)
    attend_wide(const Tile* __restrict__ tiles, const int* __restrict__ tables,
                const half_t* __restrict__ qkv, const half_t* __restrict__ layer, float scale,
                half_t* __restrict__ output, Partial*) {
  extern __shared__ char unaligned[];
  Ring& ring = *(Ring*)(unaligned + -shared_address(unaligned) % 1024);
  ring.set_up();
  const Tile tile = tiles[blockIdx.x / KV_HEADS];
  const int kv_head = blockIdx.x % KV_HEADS;
  const int steps = (tile.key_to - first_key_of(tile) + WIDE_KEYS - 1) / WIDE_KEYS;

  if (threadIdx.x < WARP_GROUP) {
    lower_registers<40>();  // of 168, which each thread starts with
#pragma unroll 1
    for (int item = 0; item < 2 * steps; item++) {
      ring.put(item, layer + (item % 2 * KV_HEADS + kv_head) * HEAD_STRIDE, tables + tile.table,
               first_key_of(tile), tile.key_to);
    }
    await_own_copies();
  } else {
    raise_registers<232>();
    attend_rows(tile, kv_head, steps, ring, qkv, scale, output);
  }
}
