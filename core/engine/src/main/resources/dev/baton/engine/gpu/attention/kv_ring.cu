// Brings a tile's steps into a ring in shared memory, with Hopper's copy engine.

// One layer's part of the pool, as HopperAttention.java describes it to the engine: rows of HEAD_DIM, in
// which a box names the row where it ends. The rest of the box is not read and becomes zeros. That keeps
// out the positions after a tile's last, which may hold NaN.
struct alignas(64) PoolMap {
  char opaque[128];
};

// A lane's share of a step: 64 dimensions of a run of keys that lie in one block.
struct Box {
  static constexpr int PANELS = HEAD_DIM / 64, COUNT = STEP_KEYS / RUN * PANELS;
  int column, keys, end;

  __device__ Box(const Tile& tile, const int* tables, int kv_head, int first_key)
      : column(threadIdx.x % PANELS * 64) {
    const int key = first_key + threadIdx.x / PANELS * RUN;
    keys = tile.has_run(key) ? min(tile.key_to - key, RUN) : 0;
    const int block = keys > 0 ? tables[tile.table + key / BLOCK_SIZE] : 0;
    end = block * int(BLOCK_STRIDE / HEAD_DIM) + kv_head * BLOCK_SIZE + key % BLOCK_SIZE + keys;
  }

  // Into the L2 cache.
  __device__ void prefetch(const PoolMap& pool, bool values) const {
    if (keys == 0) return;
    asm volatile("cp.async.bulk.prefetch.tensor.4d.L2.global [%0, {%1, %2, %3, %4}];" ::"l"(&pool),
                 "r"(column), "r"(MAP_ROWS - keys), "r"(end + values * KV_HEADS * BLOCK_SIZE), "n"(MAP_ROWS));
  }

  __device__ void start_copy(const PoolMap& pool, bool values, bool once, Panels<STEP_KEYS>& step,
                             Barrier& barrier) const {
    constexpr unsigned long long EVICT_FIRST = 0x12f0ull << 48, EVICT_NORMAL = 0x1000ull << 48;
    const half_t* target = step.at + column * STEP_KEYS + threadIdx.x / PANELS * RUN * 64;
    barrier.expect(RUN * 64 * sizeof(half_t));
    asm volatile(
        "cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes.L2::cache_hint"
        "  [%0], [%1, {%2, %3, %4, %7}], [%5], %6;" ::"r"(shared_address(target)),
        "l"(&pool), "r"(column), "r"(MAP_ROWS - keys), "r"(end + values * KV_HEADS * BLOCK_SIZE),
        "r"(shared_address(&barrier)), "l"(once ? EVICT_FIRST : EVICT_NORMAL), "n"(MAP_ROWS)
        : "memory");
  }
};

// A thread's place in the ring, which holds each step's keys and then its values.
template <int SLOTS>
struct KvRing {
  Panels<STEP_KEYS>* slots;
  Barrier *full, *empty;
  unsigned slot = 0, parity = 0;

  __device__ void set_up(int consumer_warps) {
    if (threadIdx.x < SLOTS) {
      full[threadIdx.x].set_up(Box::COUNT);
      empty[threadIdx.x].set_up(consumer_warps);
      show_copies_to_products();
    }
    __syncthreads();
  }

  // What a token reads is the first to leave the L2 cache. Its consumer passes over empty boxes, since
  // zeros take the engine as long as keys do.
  __device__ void put(const PoolMap& pool, const Box& box, bool values, bool token) {
    empty[slot].await(parity ^ 1);
    if (token && box.keys == 0) {
      full[slot].arrive();
    } else {
      box.start_copy(pool, values, token, slots[slot], full[slot]);
    }
    advance();
  }

  // The wait stays behind whatever `never` is computed from.
  __device__ unsigned take(bool never = false) {
    const unsigned taken = slot;
    full[slot].await(parity ^ never);
    advance();
    return taken;
  }

  __device__ void give_back(unsigned taken) {
    if (threadIdx.x % WARP == 0) empty[taken].arrive();
  }

  __device__ void advance() {
    if (++slot == SLOTS) slot = 0, parity ^= 1;
  }
};
