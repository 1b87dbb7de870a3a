// Joins the partial results of the tiles that were split.

// blockIdx.x is a split and a KV head, blockIdx.y a row of the tile, and threadIdx.x a dimension.
extern "C" __global__ void merge_parts(const Split* __restrict__ splits,
                                       const Tile* __restrict__ tiles,
                                       const Partial* __restrict__ partials,
                                       half_t* __restrict__ output) {
  const Split split = splits[blockIdx.x / KV_HEADS];
  const Tile tile = tiles[split.first_tile];
  const int kv_head = blockIdx.x % KV_HEADS, row = tile.row_from + blockIdx.y;
  if (row >= tile.row_to) return;

  float greatest = -1e30f, total = 0.f, sum = 0.f;
#pragma unroll 8
  for (int part = 0; part < split.parts; part++) {
    const Partial& partial = partials[partial_index(tile.part + part, kv_head, blockIdx.y)];
    const float top = fmaxf(greatest, partial.greatest);
    const float shrink = exp2f(greatest - top), weight = exp2f(partial.greatest - top);
    total = total * shrink + partial.total * weight;
    sum = sum * shrink + partial.values[threadIdx.x] * weight;
    greatest = top;
  }
  output[row_offset(tile, kv_head, row, HEADS * HEAD_DIM) + threadIdx.x] = narrow(sum / total);
}
