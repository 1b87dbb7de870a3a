// Cuts each expert's pairs into tiles. Every group works this out for itself, from the counts.

struct Tile {
  int expert, pairs;
  const int* members;
  bool alone;  // the expert has no other
};

// An expert's tiles are about equal, and all but its last have a multiple of 16 pairs.
struct Tiles {
  int pairs[EXPERTS], ends[EXPERTS];

  __device__ static int parts(int pairs) { return (pairs + TILE_PAIRS - 1) / TILE_PAIRS; }

  __device__ void set_up(const Count* counts) {
    for (int expert = threadIdx.x; expert < EXPERTS; expert += blockDim.x) {
      pairs[expert] = counts[expert].pairs;
    }
    __syncthreads();
    for (int expert = threadIdx.x; expert < EXPERTS; expert += blockDim.x) {
      int end = 0;
#pragma unroll 16
      for (int other = 0; other < EXPERTS; other++) end += other <= expert ? parts(pairs[other]) : 0;
      ends[expert] = end;
    }
    __syncthreads();
  }

  __device__ int size() const { return ends[EXPERTS - 1]; }

  __device__ Tile at(int index, const int* members, int rows) const {
    int expert = 0;
#pragma unroll
    for (int leap = 256; leap > 0; leap /= 2) {
      if (leap < EXPERTS && expert + leap < EXPERTS && ends[expert + leap - 1] <= index) expert += leap;
    }
    const int all = pairs[expert], units = (all + 15) / 16, part = index - ends[expert] + parts(all);
    const int from = units * part / parts(all) * 16, to = units * (part + 1) / parts(all) * 16;
    return {expert, min(to, all) - from, members + expert * rows + from, all <= TILE_PAIRS};
  }
};
