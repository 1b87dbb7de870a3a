// Dense products of up to 64 rows on Hopper. Each output has one accumulator, which takes its terms in
// ascending order, 16 at a time. The matrix library does the same, so both give the same bits.
//
// The weights are the right factor, so that a tile can be as narrow as 16 outputs and a small matrix
// still keeps every multiprocessor reading. A warp group multiplies, and one more warp loads.

// A group takes tiles of N rows of the weights in turn, through a ring of slots. A slot has PANELS
// panels of the input, and then as many of the tile.
template <int N, int PANELS>
struct Pipeline {
  static constexpr int WEIGHT_BYTES = N * PANELS * PANEL_ROW_BYTES;

  const Target& target;
  int inputs, slots;
  Barrier *full, *empty;
  unsigned ring;

  __device__ int columns() const { return target.ending >= SILU ? N / 2 : N; }
  __device__ int panel_bytes() const { return (target.rows + 7 & ~7) * PANEL_ROW_BYTES; }
  __device__ int slot_bytes() const { return PANELS * panel_bytes() + WEIGHT_BYTES; }
  __device__ unsigned input_of(int slot) const { return ring + slot * slot_bytes(); }
  __device__ unsigned weights_of(int slot) const { return input_of(slot + 1) - WEIGHT_BYTES; }

  // A place in the group's work.
  struct Step {
    int column, panel, slot, lap;
  };

  __device__ Step first() const { return {int(blockIdx.x) * columns()}; }
  __device__ bool exists(const Step& at) const { return at.column < target.outputs; }

  __device__ void advance(Step& at) const {
    at.panel += PANELS;
    if (at.panel * PANEL_TERMS >= inputs) at.panel = 0, at.column += gridDim.x * columns();
    if (++at.slot == slots) at.slot = 0, at.lap++;
  }

  // The ring fills with weights while the small kernels before this one still run.
  __device__ void load(const PanelMap& input, const PanelMap& weights) const {
    const auto load_weights = [&](const Step& at) {
      full[at.slot].expect(slot_bytes());
      weights.start_copy(weights_of(at.slot), at.column, at.panel, true, full[at.slot]);
    };
    const auto load_input = [&](const Step& at) {
      input.start_copy(input_of(at.slot), 0, at.panel, false, full[at.slot]);
    };

    input.prefetch_self();
    for (Step at = first(); exists(at) && at.lap == 0; advance(at)) load_weights(at);
    await_earlier();
    for (Step at = first(); exists(at); advance(at)) {
      if (at.lap > 0) {
        empty[at.slot].await(~at.lap & 1);
        load_weights(at);
      }
      load_input(at);
    }
  }

  // A product reads 64 rows, so beyond the batch's it reads what follows. Those sums are not stored.
  __device__ void start_products(float (&sums)[N / 2], const Step& at) const {
    const auto a = describe(input_of(at.slot) / 16, 1024), b = describe(weights_of(at.slot) / 16, 1024);
    full[at.slot].await(at.lap & 1);
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
    for (int k = 0; k < 4 * PANELS; k++) {
      start_columns<N>(sums, a + unsigned(k / 4 * (panel_bytes() / 16) + k % 4 * 2),
                       b + (k / 4 * N * PANEL_ROW_BYTES / 16 + k % 4 * 2));
    }
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
  }

  __device__ void multiply() const {
    const auto give_back = [&](int slot) {
      if (threadIdx.x % WARP == 0) empty[slot].arrive();
    };
    await_earlier();
    for (Step at = first(); exists(at);) {
      const Results<N> results(target, at.column);
      float sums[1][N / 2] = {};
      int previous = 0;
#pragma unroll 1
      do {
        start_products(sums[0], at);
        asm volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory");
        if (at.panel > 0) give_back(previous);
        previous = at.slot;
        advance(at);
      } while (at.panel > 0);
      await_columns(sums);
      give_back(previous);
      results.store(sums[0]);
    }
  }
};

template <int N, int PANELS>
__device__ inline void run(const PanelMap& input, const PanelMap& weights, int inputs, int slots,
                           const Target& target) {
  extern __shared__ char unaligned[];
  __shared__ Barrier full[MAX_SLOTS], empty[MAX_SLOTS];
  let_next_start();
  if (threadIdx.x < slots) {
    full[threadIdx.x].set_up(1);
    empty[threadIdx.x].set_up(WARP_GROUP / WARP);
    show_copies_to_products();
  }
  __syncthreads();
  const unsigned ring = shared_address(unaligned) + 1023 & ~1023u;
  const Pipeline<N, PANELS> pipeline{target, inputs, slots, full, empty, ring};
  if (__shfl_sync(0xffffffffu, threadIdx.x / WARP_GROUP, 0) == 0) {
    pipeline.multiply();
  } else if (threadIdx.x == WARP_GROUP) {
    pipeline.load(input, weights);
  }
}

// FewRowProducts.java lists the instances.
#define FEW_ROWS(N, PANELS)                                                                     \
  extern "C" __global__ void __launch_bounds__(WARP_GROUP + WARP) few_rows_##N##_##PANELS(      \
      const __grid_constant__ PanelMap input, const __grid_constant__ PanelMap weights,         \
      int inputs, int slots, int rows, int outputs, Ending ending, float scale, void* output) { \
    run<N, PANELS>(input, weights, inputs, slots, {rows, outputs, ending, scale, output});      \
  }
