// The experts' products on Hopper. Each multiprocessor has one group, which takes its turn of the
// tiles by panels of 256 rows of the matrices. The weights are the products' left factor, so a tile
// costs what its pairs need, to within 16, and one kernel serves both decode steps and prompts.
// One warp has the copy engine bring weights into a ring, three gather the pairs' rows, and two warp
// groups multiply.

constexpr int SLOTS = 4, GATHER_THREADS = 3 * WARP, MULTIPLY_WARPS = 2 * WARP_GROUP / WARP;
static_assert(PRODUCT_THREADS == 3 * WARP_GROUP);

// The two boxes are gates and their ups, or the halves of a panel of the down projection.
struct Slot {
  half_t boxes[2][BOX_ROWS * STEP], inputs[TILE_PAIRS * STEP];
};

struct Ring {
  Slot slots[SLOTS];
  TensorMap draft;
  uint4 staging[MULTIPLY_WARPS][2][WARP];
  Barrier full[SLOTS], empty[SLOTS];
  Tiles tiles;

  __device__ Slot& await_empty(unsigned step) {
    empty[step % SLOTS].await((step / SLOTS + 1) % 2);  // which a new barrier passes
    return slots[step % SLOTS];
  }

  __device__ Slot& await_full(unsigned step) {
    full[step % SLOTS].await(step / SLOTS % 2);
    show_copies_to_products();
    return slots[step % SLOTS];
  }

  __device__ void give_back(unsigned step) {
    if (threadIdx.x % WARP == 0) empty[step % SLOTS].arrive();
  }
};

static_assert(sizeof(Ring) + 1024 <= PRODUCT_SHARED_BYTES, "there is room to align it");

template <typename Product>
struct Work {
  static constexpr bool GATED = Product::GATED;
  static constexpr int DEPTH = Product::DEPTH, WIDTH = Product::WIDTH, STEPS = DEPTH / STEP;
  static constexpr int COLUMNS = GATED ? BOX_ROWS : 2 * BOX_ROWS, PANELS = WIDTH / COLUMNS;
  static_assert(DEPTH % STEP == 0 && WIDTH % COLUMNS == 0);

  Ring& ring;
  Tile tile;
  int first_column;
  unsigned first_step;

  template <typename Part>
  __device__ static void for_each(Ring& ring, const int* members, int rows, Part part) {
    unsigned step = 0;
#pragma unroll 1
    for (int item = blockIdx.x; item < ring.tiles.size() * PANELS; item += gridDim.x, step += STEPS) {
      part(Work{ring, ring.tiles.at(item / PANELS, members, rows), item % PANELS * COLUMNS, step});
    }
  }

  __device__ void copy_weights(const TensorMap& map, int stride) const {
    const int row = tile.expert * stride + first_column;
#pragma unroll 1
    for (int step = 0; step < STEPS; step++) {
      Slot& slot = ring.await_empty(first_step + step);
      Barrier& full = ring.full[(first_step + step) % SLOTS];
      map.start_copy(slot.boxes[0], row, step * STEP, tile.alone, full);
      map.start_copy(slot.boxes[1], row + (GATED ? WIDTH : BOX_ROWS), step * STEP, tile.alone, full);
    }
  }

  // Rows beyond the tile's keep what they held. Their sums are never stored.
  __device__ void gather(const half_t* input) const {
    constexpr int LINES = GATHER_THREADS / 8, TURNS = (TILE_PAIRS + LINES - 1) / LINES;
    const int line = (threadIdx.x - WARP) / 8, piece = threadIdx.x % 8;
    unsigned sources[TURNS];  // in pieces
#pragma unroll
    for (int i = 0; i < TURNS; i++) {
      sources[i] = Product::source(tile.members[min(i * LINES + line, tile.pairs - 1)]) * (DEPTH / PIECE) + piece;
    }
#pragma unroll 1
    for (int step = 0; step < STEPS; step++) {
      Slot& slot = ring.await_empty(first_step + step);
#pragma unroll
      for (int i = 0; i < TURNS; i++) {
        const int row = i * LINES + line;
        const uint4* source = (const uint4*)(input + step * STEP) + sources[i];
        if (row < tile.pairs) start_copy(slot.inputs + row * STEP + (piece ^ row % 8) * PIECE, (const half_t*)source, true);
      }
      ring.full[(first_step + step) % SLOTS].arrive_after_copies();
    }
  }

  // A warp group makes two products: of 64 gates and of their ups, or of the even and of the odd
  // runs of 8 rows in its box, so that each warp has 32 neighbouring outputs.
  template <int N>
  __device__ void multiply(half_t* output) const {
    if constexpr (N < TILE_PAIRS) {
      if (tile.pairs > N) return multiply<N + 16>(output);
    }
    // The shuffle tells the compiler that it is the same in all lanes.
    const int group = __shfl_sync(0xffffffffu, threadIdx.x / WARP_GROUP - 1, 0), lane = threadIdx.x % WARP;
    int pairs[(N + WARP - 1) / WARP];
#pragma unroll
    for (int i = 0; i < N; i += WARP) pairs[i / WARP] = i + lane < tile.pairs ? tile.members[i + lane] : NONE;

    constexpr int LAG = N > 64;  // a narrow tile waits for memory, so it gives its slots back at once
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
      await_columns<LAG>(sums);
      if (step >= LAG) ring.give_back(first_step + step - LAG);
    }
    await_columns<0>(sums);
    if (LAG) ring.give_back(first_step + STEPS - 1);
    store<N>(sums, pairs, output);
  }

  // Turns four 8x8 matrices at a time: of 16 pairs by 16 columns if GATED, or else of 8 by 32.
  template <int N>
  __device__ void store(const float (&sums)[2][N / 2], const int* pairs, half_t* output) const {
    constexpr int PAIRS = GATED ? 16 : 8;
    const int warp = threadIdx.x / WARP - WARP_GROUP / WARP, lane = threadIdx.x % WARP;
    const auto place = [](int matrix, int pair) { return pair * 4 + (matrix ^ pair / 2); };
    const int member = lane / 4 + (GATED ? lane % 4 / 2 * 8 : 0);
    half_t* target = output + first_column + warp * (COLUMNS / MULTIPLY_WARPS) + lane % (GATED ? 2 : 4) * PIECE;
    uint4 piece;  // stored a turn after its load
    int pair = NONE;
    __syncwarp();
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
      const int next_pair = __shfl_sync(0xffffffffu, pairs[first / WARP], first % WARP + member);
      if (first > 0) store_if(pair != NONE, target + (long long)pair * WIDTH, piece);
      piece = next, pair = next_pair;
    }
    store_if(pair != NONE, target + (long long)pair * WIDTH, piece);
  }
};

// `maps` has room for one for each group. The counts are older than the down product's predecessor,
// so its weights are on their way while that still runs.
template <typename Product>
__device__ inline void multiply(const half_t* input, const half_t* weights, int stride, const Count* counts,
                                const int* members, int rows, half_t* output, TensorMap* maps) {
  extern __shared__ char unaligned[];
  Ring& ring = *(Ring*)(unaligned + -shared_address(unaligned) % 1024);
  if (threadIdx.x < SLOTS) {
    ring.full[threadIdx.x].set_up(GATHER_THREADS + 2);
    ring.empty[threadIdx.x].set_up(MULTIPLY_WARPS);
    show_copies_to_products();
  }
  if (Product::GATED) await_earlier();
  let_next_start();
  if (threadIdx.x / WARP == PRODUCT_THREADS / WARP - 1) {
    const int all_rows = (EXPERTS - 1) * stride + (Product::GATED ? 2 : 1) * Product::WIDTH;
    maps[blockIdx.x].make(ring.draft, weights, all_rows, Product::DEPTH);
  }
  ring.tiles.set_up(counts);

  using Item = Work<Product>;
  if (threadIdx.x < WARP_GROUP) {
    lower_registers<56>();  // of 168, which each thread starts with
    if (threadIdx.x == 0) {
      Item::for_each(ring, members, rows, [&](Item item) { item.copy_weights(maps[blockIdx.x], stride); });
    } else if (threadIdx.x >= WARP) {
      await_earlier();
      Item::for_each(ring, members, rows, [&](Item item) { item.gather(input); });
      await_own_copies();
    }
  } else {
    raise_registers<224>();
    Item::for_each(ring, members, rows, [&](Item item) { item.template multiply<16>(output); });
  }
}

extern "C" __global__ void __launch_bounds__(PRODUCT_THREADS, 1)
    gate_up(const half_t* input, const half_t* weights, int stride, const Count* counts,
            const int* members, int rows, half_t* activations, TensorMap* maps) {
  multiply<GateUp>(input, weights, stride, counts, members, rows, activations, maps);
}

extern "C" __global__ void __launch_bounds__(PRODUCT_THREADS, 1)
    down(const half_t* activations, const half_t* weights, int stride, const Count* counts,
         const int* members, int rows, half_t* outputs, TensorMap* maps) {
  multiply<Down>(activations, weights, stride, counts, members, rows, outputs, maps + gridDim.x);
}
