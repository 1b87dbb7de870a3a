// What becomes of a lane's sums at the end of each segment, in the layout of softmax.cu.

template <int HALVES, int SUMS>
struct Segments {
  const Tile& tile;
  int kv_head, upper_row, first_column;
  Partial* partials;
  float4* kept;  // the fold so far, in quads that are `stride` apart
  int stride;
  int count = 0;
  Mass whole[2] = {};

  // Takes the sums of a segment that is not the last, and spoils them.
  __device__ void add(float (&sums)[SUMS], const Mass (&mass)[2]) {
    if (tile.is_split()) {
      leave(sums, mass);
    } else if (upper_row < tile.row_to) {
      fold(sums, mass);
#pragma unroll
      for (int i = 0; i < SUMS; i += 4)
        kept[i / 4 * stride] = make_float4(sums[i], sums[i + 1], sums[i + 2], sums[i + 3]);
    }
    count++;
  }

  __device__ void finish(float (&sums)[SUMS], const Mass (&mass)[2], half_t* output) {
    if (upper_row >= tile.row_to) return;
    if (tile.is_split()) return leave(sums, mass);
    fold(sums, mass);
    for_rows([&](int half, int row) {
      half_t* target = output + tile.offset(kv_head, row, HEADS * HEAD_DIM);
      const float share = whole[half].share();
      for_pairs(half, [&](int i, int column) {
        *(unsigned*)(target + column) = narrow_pair(sums[i] * share, sums[i + 1] * share);
      });
    });
  }

  __device__ void fold(float (&sums)[SUMS], const Mass (&mass)[2]) {
    if (count == 0) {
      whole[0] = mass[0];
      whole[1] = mass[1];
      return;
    }
    const Fold upper(whole[0], mass[0]), lower(whole[1], mass[1]);
#pragma unroll
    for (int i = 0; i < SUMS; i += 4) {
      const float4 earlier = kept[i / 4 * stride];
      sums[i] = upper(earlier.x, sums[i]);
      sums[i + 1] = upper(earlier.y, sums[i + 1]);
      if (HALVES == 1) continue;
      sums[i + 2] = lower(earlier.z, sums[i + 2]);
      sums[i + 3] = lower(earlier.w, sums[i + 3]);
    }
  }

  __device__ void leave(const float (&sums)[SUMS], const Mass (&mass)[2]) const {
    for_rows([&](int half, int row) {
      Partial& partial = partials[tile.partial_index(count, row, kv_head)];
      if (first_column + lane_column() == 0) partial.mass = mass[half];
      for_pairs(half, [&](int i, int column) {
        *(float2*)(partial.sums + column) = make_float2(sums[i], sums[i + 1]);
      });
    });
  }

  template <typename Action>
  __device__ void for_rows(Action action) const {
#pragma unroll
    for (int half = 0; half < HALVES; half++) {
      if (upper_row + 8 * half < tile.row_to) action(half, upper_row + 8 * half);
    }
  }

  template <typename Action>
  __device__ void for_pairs(int half, Action action) const {
#pragma unroll
    for (int i = 0; i < SUMS; i += 4) {
      const int column = first_column + lane_column() + column_of(i);
      if (HEAD_DIM % 64 == 0 || column < HEAD_DIM) action(i + 2 * half, column);
    }
  }
};

template <int COUNT>
__device__ inline void clear(float (&sums)[COUNT]) {
#pragma unroll
  for (int i = 0; i < COUNT; i++) sums[i] = 0.f;
}

// The same array, since these grids have one row. The compiler cannot see that, and so leaves it in local
// memory and spares the registers.
__device__ inline float4* out_of_registers(float4* array) { return array + blockIdx.y; }

// The lane's share of the left matrix of the scores' product.
template <int HALVES>
__device__ inline void load_queries(unsigned (&queries)[HEAD_DIM / 4], const half_t* qkv, const Tile& tile,
                                    int kv_head, int upper_row) {
#pragma unroll
  for (int half = 0; half < 2; half++) {
    const half_t* query = qkv + tile.offset(kv_head, upper_row + 8 * half, QKV_WIDTH) + lane_column();
#pragma unroll
    for (int d = 0; d < HEAD_DIM / 8; d++)
      queries[2 * d + half] =
          half < HALVES && upper_row + 8 * half < tile.row_to ? *(const unsigned*)(query + d * 8) : 0;
  }
}
