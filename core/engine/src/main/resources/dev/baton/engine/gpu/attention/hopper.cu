// The attention of tiles.cu on Hopper. A few lanes of one warp group keep a ring of keys and values filled,
// and the other warp groups consume it. A prompt's tile has several, so that one's softmax runs beside
// another's products. A token's has one, which is still faster than memory.

using PromptLayout = Layout<PROMPT_ROWS / 64, 2, HEAD_DIM == 64 ? 8 : 5, HEAD_DIM != 128, HEAD_DIM != 256>;
using TokenLayout = Layout<1, TOKEN_HALVES,
                           HEAD_DIM == 64    ? 6
                           : HEAD_DIM == 128 ? 3
                                             : 4,
                           HEAD_DIM == 256, false>;
static_assert(PromptLayout::BYTES <= PROMPT_SHARED_BYTES && TokenLayout::BYTES <= TOKEN_SHARED_BYTES);

// Groups take tiles in rounds, and every other round backwards, which evens out tiles that are sorted by
// length. Those without rows come last.
template <typename Action>
__device__ inline void for_own_tiles(const Tile* tiles, int count, Action action) {
  const auto work = [](int round) {
    return round * gridDim.x + (round % 2 ? gridDim.x - 1 - blockIdx.x : blockIdx.x);
  };
#pragma unroll 1
  for (int round = 0; work(round) < count * KV_HEADS; round++) {
    const Tile tile = tiles[work(round) / KV_HEADS];
    if (tile.rows() == 0) return;
    action(tile, work(round) % KV_HEADS, round == 0);
  }
}

template <int SLOTS>
__device__ inline void produce(const Tile& tile, int kv_head, KvRing<SLOTS>& ring, const int* tables,
                               const PoolMap& pool, bool token) {
#pragma unroll 1
  for (int key = tile.first_step(); key < tile.key_to; key += STEP_KEYS) {
    const Box box(tile, tables, kv_head, key);
    ring.put(pool, box, false, token);
    ring.put(pool, box, true, token);
  }
}

// The L2 cache may be filled before the kernel ahead has ended, since it sees what that one still writes.
__device__ inline void prefetch_start(const Tile& tile, int kv_head, const int* tables, const PoolMap& pool) {
#pragma unroll 1
  for (int key = tile.first_step(); key < min(tile.first_step() + SHORT_SEGMENT, tile.key_to);
       key += STEP_KEYS) {
    const Box box(tile, tables, kv_head, key);
    box.prefetch(pool, false);
    box.prefetch(pool, true);
  }
}

template <typename L>
__device__ inline void consume(const Tile& tile, int kv_head, KvRing<L::SLOTS>& ring, const half_t* qkv,
                               float scale, half_t* output, Partial* partials) {
  const int thread = threadIdx.x - WARP_GROUP,
            upper_row = tile.row_from + thread / WARP * 16 + thread % WARP / 4;
  const int index =
      __shfl_sync(0xffffffffu, thread / WARP_GROUP, 0);  // which shows the compiler that it is uniform
  float4 own[SUMS / 4];
  float4* kept = L::SHARES_FOLD          ? L::template at<float4>(L::FOLD) + thread
                 : SUMS * L::HALVES > 64 ? out_of_registers(own)
                                         : own;
  Segments<L::HALVES, SUMS> segments{
      tile, kv_head, upper_row, 0, partials, kept, L::SHARES_FOLD ? L::THREADS : 1};
  Consumer<L> consumer{tile, ring, scale, upper_row, L::template at<Panels<64>>(L::QUERIES)[index]};
  consumer.fetch_queries(qkv, kv_head);
  if (L::CONSUMERS == 1) {
    consumer.run_in_turn(segments);
  } else {
    consumer.run_overlapped(segments);
  }
  consumer.softmax.end_segment(consumer.ended);
  segments.finish(consumer.sums, consumer.ended, output);
}

template <typename L>
__device__ inline void attend_tiles(const Tile* tiles, const int* tables, const half_t* qkv,
                                    const PoolMap& pool, float scale, half_t* output, Partial* partials,
                                    int count) {
  constexpr bool TOKENS = L::CONSUMERS == 1;
  let_next_start();
  Barrier* barriers = L::template at<Barrier>(L::BARRIERS);
  KvRing<L::SLOTS> ring{L::template at<Panels<STEP_KEYS>>(0), barriers, barriers + L::SLOTS};
  ring.set_up(L::THREADS / WARP);

  if (threadIdx.x >= WARP_GROUP) {
    raise_registers<TOKENS ? 232 : L::CONSUMERS == 2 ? 240 : 160>();
    for_own_tiles(tiles, count, [&](const Tile& tile, int kv_head, bool first) {
      if (first) await_earlier();
      consume<L>(tile, kv_head, ring, qkv, scale, output, partials);
    });
  } else {
    lower_registers<24>();
    if (threadIdx.x >= Box::COUNT) return;
    for_own_tiles(tiles, count, [&](const Tile& tile, int kv_head, bool first) {
      if (first && TOKENS) prefetch_start(tile, kv_head, tables, pool);
      if (first) await_earlier();
      produce(tile, kv_head, ring, tables, pool, TOKENS);
    });
  }
}

extern "C" __global__ void __launch_bounds__(WARP_GROUP + PromptLayout::THREADS, 1)
    attend(const Tile* __restrict__ tiles, const int* __restrict__ tables, const half_t* qkv,
           const __grid_constant__ PoolMap pool, float scale, half_t* output, Partial* partials, int count) {
  attend_tiles<PromptLayout>(tiles, tables, qkv, pool, scale, output, partials, count);
}

extern "C" __global__ void __launch_bounds__(2 * WARP_GROUP, 2)
    attend_token(const Tile* __restrict__ tiles, const int* __restrict__ tables, const half_t* qkv,
                 const __grid_constant__ PoolMap pool, float scale, half_t* output, Partial* partials,
                 int count) {
  attend_tiles<TokenLayout>(tiles, tables, qkv, pool, scale, output, partials, count);
}
