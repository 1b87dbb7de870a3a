// Joins the partial results of the tiles that were split.

// blockIdx.x is a split and a KV head, blockIdx.y a row of the tile, and threadIdx.x a dimension.
extern "C" __global__ void merge_parts(const Split* __restrict__ splits,
                                       const Partial* __restrict__ partials,
                                       half_t* __restrict__ output) {
  let_next_start();
  const Split split = splits[blockIdx.x / KV_HEADS];
  const Tile& tile = split.first;
  const int kv_head = blockIdx.x % KV_HEADS, row = tile.row_from + blockIdx.y;
  if (row >= tile.row_to) return;

  Joined joined;
#pragma unroll 8
  for (int part = 0; part < split.parts; part++) {
    joined.add(partials[partial_index(tile.part + part, kv_head, blockIdx.y)], threadIdx.x);
  }
  output[row_offset(tile, kv_head, row, HEADS * HEAD_DIM) + threadIdx.x] =
      narrow(joined.value * share_of(joined.total));
}
