// Folds the segments of the tiles that were split.

struct Split {
  Tile tile;
  int segments;
};

// blockIdx.x is a split and a KV head, blockIdx.y a row of the tile, and threadIdx.x a dimension.
extern "C" __global__ void __launch_bounds__(HEAD_DIM)
    merge_segments(const Split* __restrict__ splits, const Partial* partials, half_t* output) {
  constexpr int IN_FLIGHT = 32, BATCH = 8;
  let_next_start();
  const Split split = splits[blockIdx.x / KV_HEADS];
  const int kv_head = blockIdx.x % KV_HEADS, row = split.tile.row_from + blockIdx.y;
  // Even with nothing to do, this kernel must not end before the one ahead of it.
  if (row < split.tile.row_to || blockIdx.x == 0) await_earlier();
  if (row >= split.tile.row_to) return;

  Mass whole = no_mass();
  float sum = 0.f;
#pragma unroll 1
  for (int first = 0; first < split.segments; first += IN_FLIGHT) {
    const int left = split.segments - first;
    Mass masses[IN_FLIGHT];
    float sums[IN_FLIGHT];
#pragma unroll
    for (int i = 0; i < IN_FLIGHT; i++) {
      if (i % BATCH == 0 && i >= left) break;
      const Partial& partial = partials[split.tile.partial_index(first + min(i, left - 1), row, kv_head)];
      masses[i] = partial.mass;
      sums[i] = partial.sums[threadIdx.x];
    }
#pragma unroll
    for (int i = 0; i < IN_FLIGHT; i++) {
      if (i % BATCH == 0 && i >= left) break;
      sum = Fold(whole, i < left ? masses[i] : no_mass())(sum, sums[i]);
    }
  }
  output[split.tile.offset(kv_head, row, HEADS * HEAD_DIM) + threadIdx.x] = narrow(sum * whole.share());
}
