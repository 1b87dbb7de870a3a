// The attention of tiles.cu on the tensor cores of any card from Ampere on.
//
// In a prompt's tile each warp has 16 rows of its own. A token has few rows, so all four warps are their
// SHARERS: each scores a quarter of a step's keys, all weigh all scores, and each sums a quarter of the
// dimensions. No sum is divided among warps, so both ways give the same bits.

constexpr int WARPS = ATTENTION_THREADS / WARP;

template <typename T, int N>
__device__ inline T (&four_at(T (&array)[N], int i))[4] {
  return *(T(*)[4])(array + i);
}

template <int COUNT>
__device__ inline void score(float (&scores)[COUNT], unsigned (&queries)[HEAD_DIM / 4], const half_t* keys) {
  const int lane = threadIdx.x % WARP;
  const half_t* mine = keys + (lane / 16 * 8 + lane % 8) % (2 * COUNT) * PITCH + lane / 8 % 2 * 8;
  clear(scores);
#pragma unroll
  for (int d = 0; d < HEAD_DIM / 16; d++) {
#pragma unroll
    for (int i = 0; i < COUNT; i += 8) {
      unsigned m[4];
      load_matrices(m, mine + 2 * i * PITCH + d * 16);
      multiply_add(four_at(scores, i), four_at(queries, 4 * d), m[0], m[1]);
      if (COUNT > 4) multiply_add(four_at(scores, i + 4), four_at(queries, 4 * d), m[2], m[3]);
    }
  }
}

template <int SUMS>
__device__ inline void gather(float (&sums)[SUMS], const float (&scores)[SCORES], const half_t* values,
                              int first_column) {
  const int lane = threadIdx.x % WARP;
  const half_t* mine = values + lane % 16 * PITCH + lane / 16 * 8 + first_column;
  unsigned weights[SCORES / 2];
  narrow_weights(weights, scores);
#pragma unroll
  for (int k = 0; k < STEP_KEYS / 16; k++) {
#pragma unroll
    for (int d = 0; d < SUMS / 8; d++) {
      if (HEAD_DIM % 64 != 0 && first_column + d * 16 >= HEAD_DIM) break;
      unsigned m[4];
      load_matrices_transposed(m, mine + k * 16 * PITCH + d * 16);
      multiply_add(four_at(sums, 8 * d), four_at(weights, 4 * k), m[0], m[1]);
      multiply_add(four_at(sums, 8 * d + 4), four_at(weights, 4 * k), m[2], m[3]);
    }
  }
}

struct alignas(16) StepMemory {
  half_t keys[STEP_KEYS * PITCH], values[STEP_KEYS * PITCH];
  float2 scores[SCORES / 4][TOKEN_HALVES][WARP];  // as sharers hand them round
};

template <int SHARERS, int HALVES>
__device__ inline void attend_tile(const Tile* tiles, const int* tables, const half_t* qkv,
                                   const half_t* layer, float scale, half_t* output, Partial* partials) {
  constexpr int SUMS = (HEAD_DIM / 16 + SHARERS - 1) / SHARERS * 8, OWN_SCORES = SCORES / SHARERS;
  let_next_start();
  __shared__ StepMemory shared;
  const Tile tile = tiles[blockIdx.x / KV_HEADS];
  if (tile.rows() == 0) return;  // the first tile has rows, and waits for the kernel ahead
  const int kv_head = blockIdx.x % KV_HEADS, warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;
  const int sharer = warp % SHARERS, warp_row = tile.row_from + warp / SHARERS * 16,
            upper_row = warp_row + lane / 4;
  const bool has_rows = SHARERS == WARPS || warp_row < tile.row_to;  // the other warps only help to copy
  const PagedHead keys(tile, tables, layer, kv_head, false), values(tile, tables, layer, kv_head, true);
  const auto fetch = [&](const PagedHead& head, half_t* target, int key) {
    if (key < tile.key_to) head.start_step(target, key);
    end_copies();
  };
  await_earlier();
  unsigned queries[HEAD_DIM / 4];
  load_queries<HALVES>(queries, qkv, tile, kv_head, upper_row);
  fetch(keys, shared.keys, tile.first_step());
  fetch(values, shared.values, tile.first_step());

  float sums[SUMS] = {};
  float4 kept[SUMS / 4];
  Mass ended[2] = {};
  Softmax<HALVES> softmax;
  Segments<HALVES, SUMS> segments{
      tile, kv_head, upper_row, sharer * SUMS * 2, partials, SUMS > 16 ? out_of_registers(kept) : kept, 1};
#pragma unroll 1
  for (int key = tile.first_step(); key < tile.key_to; key += STEP_KEYS) {
    if (key > tile.key_from && starts_segment(key)) {
      softmax.end_segment(ended);
      segments.add(sums, ended);
      clear(sums);
    }
    float own[OWN_SCORES], scores[SCORES];
    await_copies_but_last();
    if (has_rows) score(own, queries, shared.keys + sharer * (STEP_KEYS / SHARERS) * PITCH);
#pragma unroll
    for (int i = 0; SHARERS > 1 && i < OWN_SCORES; i += 2) {
      if (half_of(i) < HALVES)
        shared.scores[sharer * (OWN_SCORES / 4) + i / 4][half_of(i)][lane] = make_float2(own[i], own[i + 1]);
    }
    __syncthreads();
    fetch(keys, shared.keys, key + STEP_KEYS);
    if (has_rows) {
#pragma unroll
      for (int i = 0; i < SCORES; i += 2) {
        const float2 pair =
            SHARERS > 1 ? shared.scores[i / 4][half_of(i) % HALVES][lane] : make_float2(own[i], own[i + 1]);
        scores[i] = pair.x;
        scores[i + 1] = pair.y;
      }
      softmax.mask(scores, tile, upper_row, key);
      softmax.weigh(scores, scale);
      softmax.shrink_sums(sums);
    }
    await_copies_but_last();
    if (has_rows) gather(sums, scores, shared.values, segments.first_column);
    __syncthreads();
    fetch(values, shared.values, key + STEP_KEYS);
  }
  softmax.end_segment(ended);
  segments.finish(sums, ended, output);
}

extern "C" __global__ void __launch_bounds__(ATTENTION_THREADS)
    attend(const Tile* __restrict__ tiles, const int* __restrict__ tables, const half_t* qkv,
           const half_t* layer, float scale, half_t* output, Partial* partials) {
  attend_tile<1, 2>(tiles, tables, qkv, layer, scale, output, partials);
}

extern "C" __global__ void __launch_bounds__(ATTENTION_THREADS, HEAD_DIM > 128 ? 3 : 4)
    attend_token(const Tile* __restrict__ tiles, const int* __restrict__ tables, const half_t* qkv,
                 const half_t* layer, float scale, half_t* output, Partial* partials) {
  attend_tile<WARPS, TOKEN_HALVES>(tiles, tables, qkv, layer, scale, output, partials);
}
