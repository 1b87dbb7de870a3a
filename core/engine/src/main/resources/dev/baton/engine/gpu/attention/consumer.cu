// A warp group that takes 64 rows of a tile through the steps in a KvRing.

constexpr int SUMS = HEAD_DIM / 2;

// Of a kernel's shared memory. Queries and the fold of segments lie there if registers are short.
template <int CONSUMERS_, int HALVES_, int SLOTS_, bool SHARES_QUERIES_, bool SHARES_FOLD_>
struct Layout {
  static constexpr int CONSUMERS = CONSUMERS_, HALVES = HALVES_, SLOTS = SLOTS_;
  static constexpr bool SHARES_QUERIES = SHARES_QUERIES_, SHARES_FOLD = SHARES_FOLD_;
  static constexpr int THREADS = CONSUMERS * WARP_GROUP;
  static constexpr int QUERIES = SLOTS * sizeof(Panels<STEP_KEYS>);
  static constexpr int FOLD = QUERIES + SHARES_QUERIES * CONSUMERS * sizeof(Panels<64>);
  static constexpr int BARRIERS = FOLD + SHARES_FOLD * THREADS * SUMS * sizeof(float);
  static constexpr int BYTES = BARRIERS + 2 * SLOTS * sizeof(Barrier) + 1024;  // with room to align it

  template <typename T>
  __device__ static T* at(int offset) {
    extern __shared__ char unaligned[];
    return (T*)(unaligned + -shared_address(unaligned) % 1024 + offset);
  }
};

template <typename L>
struct Consumer {
  const Tile& tile;
  KvRing<L::SLOTS>& ring;
  float scale;
  int upper_row;
  Panels<64>& shared_queries;
  unsigned queries[HEAD_DIM / 4], weights[SCORES / 2];
  float scores[SCORES], sums[SUMS];
  Softmax<L::HALVES> softmax;
  Mass ended[2];

  __device__ void fetch_queries(const half_t* qkv, int kv_head) {
    if (!L::SHARES_QUERIES) return load_queries<L::HALVES>(queries, qkv, tile, kv_head, upper_row);
    const int first_row = upper_row - (upper_row - tile.row_from) % 64, piece = threadIdx.x % 8;
    sync_warp_group();
#pragma unroll
    for (int i = 0; i < 64; i += 16) {
      const int row = threadIdx.x % WARP_GROUP / 8 + i;
      const half_t* query = qkv + tile.offset(kv_head, min(first_row + row, tile.row_to - 1), QKV_WIDTH);
#pragma unroll
      for (int d = 0; d < HEAD_DIM; d += 64) {
        start_copy(shared_queries.piece(row, piece) + d * 64, query + d + piece * 8,
                   first_row + row < tile.row_to);
      }
    }
    await_own_copies();
    show_copies_to_products();
    sync_warp_group();
  }

  __device__ void start_scores(unsigned keys) {
    start_products(scores, [&] {
#pragma unroll
      for (int d = 0; d < HEAD_DIM; d += 16) {
        if (L::SHARES_QUERIES) {
          start_product<STEP_KEYS>(scores, shared_queries.from(0, d), ring.slots[keys].from(0, d), d > 0);
        } else {
          start_product<STEP_KEYS, false>(scores, queries + d / 4, ring.slots[keys].from(0, d), d > 0);
        }
      }
    });
  }

  // Over KEYS of the step's values, from `first` on. Unless it `adds`, it replaces the sums.
  template <int KEYS>
  __device__ void start_sums(unsigned values, int first, bool adds) {
    constexpr int WIDTH = HEAD_DIM < 128 ? HEAD_DIM : 128;
    start_products(sums, [&] {
#pragma unroll
      for (int key = first; key < first + KEYS; key += 16) {
#pragma unroll
        for (int d = 0; d < HEAD_DIM; d += WIDTH) {
          start_product<WIDTH, true>(sums + d / 2, weights + key / 4, ring.slots[values].from(key, d),
                                     adds || key > first);
        }
      }
    });
  }

  template <int LATER>
  __device__ void weigh(unsigned keys, int first_key) {
    await_products<LATER>(scores);
    ring.give_back(keys);
    softmax.mask(scores, tile, upper_row, first_key);
    softmax.weigh(scores, scale);
  }

  // Runs outside a token's tile are not copied, and their weights are 0 anyway.
  __device__ void gather_own_runs(unsigned values, int first_key) {
    if (tile.has_run(first_key) && tile.has_run(first_key + STEP_KEYS - RUN)) {
      start_sums<STEP_KEYS>(values, 0, true);
      return await_products<0>(sums);
    }
#pragma unroll
    for (int run = 0; run < STEP_KEYS; run += RUN) {
      if (!tile.has_run(first_key + run)) continue;
      start_sums<RUN>(values, run, true);
      await_products<0>(sums);
    }
  }

  // For a token: one product at a time, which holds each slot as briefly as can be.
  __device__ void run_in_turn(Segments<L::HALVES, SUMS>& segments) {
#pragma unroll 1
    for (int key = tile.first_step(); key < tile.key_to; key += STEP_KEYS) {
      if (key > tile.key_from && starts_segment(key)) {
        softmax.end_segment(ended);
        segments.add(sums, ended);
        clear(sums);
      }
      const unsigned keys = ring.take();
      start_scores(keys);
      weigh<0>(keys, key);
      narrow_weights(weights, scores);
      softmax.shrink_sums(sums);
      const unsigned values = ring.take();
      gather_own_runs(values, key);
      ring.give_back(values);
    }
  }

  // For a prompt: weighs a step's keys while it gathers the values of the step before.
  __device__ void run_overlapped(Segments<L::HALVES, SUMS>& segments) {
    unsigned keys = ring.take();
    start_scores(keys);
    weigh<0>(keys, tile.first_step());
    narrow_weights(weights, scores);
    unsigned values = ring.take();
    bool adds = true;
#pragma unroll 1
    for (int key = tile.first_step() + STEP_KEYS; key < tile.key_to; key += STEP_KEYS) {
      const bool afresh = starts_segment(key);
      const unsigned gathered = values;
      keys = ring.take();
      start_scores(keys);
      start_sums<STEP_KEYS>(gathered, 0, adds);
      adds = !afresh;
      if (afresh) softmax.end_segment(ended);
      weigh<1>(keys, key);
      // Without this wait between them, the compiler would await the sums ahead of the softmax.
      values = ring.take(softmax.mass[0].total + softmax.mass[1].total < 0.f);
      await_products<0>(sums);
      ring.give_back(gathered);
      narrow_weights(weights, scores);
      if (afresh) {
        segments.add(sums, ended);
      } else {
        softmax.shrink_sums(sums);
      }
    }
    start_sums<STEP_KEYS>(values, 0, adds);
    await_products<0>(sums);
    ring.give_back(values);
  }
};
