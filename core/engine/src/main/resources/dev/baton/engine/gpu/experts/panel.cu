// A tile of pairs times a panel of 256 rows of its expert's matrix, on Hopper. The weights are the
// left factor, so a tile costs what its pairs need, to within 16, in decode steps as in prompts.

template <typename Product>
struct Panel {
  static constexpr bool GATED = Product::GATED;
  static constexpr int DEPTH = Product::DEPTH, WIDTH = Product::WIDTH, STEPS = DEPTH / STEP;
  static constexpr int COLUMNS = GATED ? BOX_ROWS : 2 * BOX_ROWS, PER_TILE = WIDTH / COLUMNS;
  static_assert(DEPTH % STEP == 0 && WIDTH % COLUMNS == 0);

  Ring& ring;
  Job& job;
  unsigned first_step;

  // Rows beyond the tile's hold anything. Their sums are never stored.
  __device__ void load(const half_t* input, const PanelMap& weights, int stride) const {
    constexpr int LINES = LOAD_THREADS / 8, TURNS = (TILE_PAIRS + LINES - 1) / LINES;
    const int line = (threadIdx.x - WARP) / 8, piece = threadIdx.x % 8, pairs = uniform(job.pairs);
    const int first_row = job.expert * stride + job.panel * COLUMNS;
    const bool alone = job.alone;
    unsigned sources[TURNS];  // in pieces
#pragma unroll
    for (int i = 0; i < TURNS; i++) {
      sources[i] =
          Product::source(job.members[min(i * LINES + line, TILE_PAIRS - 1)]) * (DEPTH / PIECE) + piece;
    }
    for (const int* awaited = job.awaited;
         __any_sync(0xffffffffu, awaited && !is_activated(awaited));) {
    }
#pragma unroll 1
    for (int step = 0; step < STEPS; step++) {
      Slot& slot = ring.await_empty(first_step + step);
      Barrier& full = ring.full[(first_step + step) % SLOTS];
      if (threadIdx.x == WARP) {
        full.expect(sizeof(slot.boxes));
        weights.start_copy(shared_address(slot.boxes[0]), first_row, step, alone, full);
        weights.start_copy(shared_address(slot.boxes[1]), first_row + (GATED ? WIDTH : BOX_ROWS), step,
                           alone, full);
        if (step == (STEPS > 4 ? STEPS - 4 : 0)) ring.nearly_loaded.arrive();
      }
      __syncwarp();
#pragma unroll
      for (int i = 0; i < TURNS; i++) {
        if (i % 2 == 0 && i * LINES >= pairs) break;
        const int row = i * LINES + line;
        const uint4* source = (const uint4*)(input + step * STEP) + sources[i];
        half_t* target =
            slot.inputs + i * LINES * STEP + (line * 8 + (piece ^ (line + i % 2 * LINES) % 8)) * PIECE;
        if ((i + 1) * LINES <= TILE_PAIRS || row < TILE_PAIRS) {
          start_copy(target, (const half_t*)source, row < pairs);
        }
      }
      full.arrive_after_copies();
    }
  }

  // A warp group makes two products: of 64 gates and of their ups, or of the even and of the odd
  // runs of 8 rows in its box, so that each warp has 32 neighbouring outputs.
  template <int N>
  __device__ void multiply(int pairs, half_t* output) const {
    if constexpr (N < TILE_PAIRS) {
      if (pairs > N) return multiply<N + 16>(pairs, output);
    }
    const int group = uniform(threadIdx.x / WARP_GROUP - 1);
    float sums[2][N / 2] = {};
#pragma unroll 1
    for (int step = 0; step < STEPS; step++) {
      const Slot& slot = ring.await_full(first_step + step);
      const unsigned a = (shared_address(slot.boxes) + group * (GATED ? 64 : BOX_ROWS) * STEP * 2) / 16;
      const unsigned b = shared_address(slot.inputs) / 16;
      asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
      for (int k = 0; k < STEP / PIECE; k += 2) {
#pragma unroll
        for (int i = 0; i < 2; i++) {
          const unsigned first = a + i * (GATED ? BOX_ROWS : 8) * STEP / PIECE;
          start_columns<N>(sums[i], describe(first + k, GATED ? 1024 : 2048), describe(b + k, 1024));
        }
      }
      asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
      await_columns(sums);  // while the other warp group keeps the tensor cores busy
      ring.give_back(first_step + step);
    }
    store<N>(sums, output);
    __syncwarp();
    if (threadIdx.x % WARP == 0) job.done.arrive();
  }

  // Turns four 8x8 matrices at a time: of 16 pairs by 16 columns if GATED, or else of 8 by 32.
  template <int N>
  __device__ void store(const float (&sums)[2][N / 2], half_t* output) const {
    constexpr int PAIRS = GATED ? 16 : 8;
    const int warp = threadIdx.x / WARP - WARP_GROUP / WARP, lane = threadIdx.x % WARP;
    const auto place = [](int matrix, int pair) { return pair * 4 + (matrix ^ pair / 2); };
    const int member = lane / 4 + (GATED ? lane % 4 / 2 * 8 : 0);
    half_t* target = output + job.panel * COLUMNS + warp * (COLUMNS / MULTIPLY_WARPS) +
                     lane % (GATED ? 2 : 4) * PIECE;
    uint4 piece;  // stored a turn after its load
    int pair = NONE;
#pragma unroll
    for (int first = 0; first < N; first += PAIRS) {
      unsigned matrices[4];
#pragma unroll
      for (int m = 0; m < 4; m++) {
        const auto result = [&](int i) {
          const int at = first / 2 + (GATED ? m : m / 2) * 2 + i;
          return GATED ? activate(sums[0][at], sums[1][at]) : sums[m % 2][at];
        };
        matrices[m] = narrow_pair(result(0), result(1));
      }
      uint4* staging = ring.staging[warp][first / PAIRS % 2];
      store_matrices_transposed(staging + place(lane / 8, lane % 8), matrices);
      __syncwarp();
      const uint4 next = staging[place(lane % 4, lane / 4)];
      const int next_pair = job.members[first + member];
      if (first > 0) store_if(pair != NONE, target + (long long)pair * WIDTH, piece);
      piece = next, pair = next_pair;
    }
    store_if(pair != NONE, target + (long long)pair * WIDTH, piece);
  }
};
