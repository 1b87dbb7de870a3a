// From the router's logits to each expert's list of pairs, and from the pairs back to the rows.

// How many pairs chose an expert. Each has a cache line, since atomics on one line take turns.
struct alignas(128) Count {
  int pairs;
};

// The kernels that make the logits call this.
__device__ inline void clear(Count* counts) {
  if (blockIdx.x > 0 || blockIdx.y > 0) return;
  for (int expert = threadIdx.x; expert < EXPERTS; expert += blockDim.x) counts[expert].pairs = 0;
}

// Across a warp, of values that are not NaN.
__device__ inline float greatest(float value) {
#if HOPPER
  const auto ordered = [](int bits) { return bits ^ (bits >> 31 & 0x7fffffff); };
  return __int_as_float(ordered(__reduce_max_sync(0xffffffffu, ordered(__float_as_int(value)))));
#else
  return across_lanes<WARP>(value, Max());
#endif
}

__device__ inline bool is_zero(const half_t* row) {
  unsigned bits = 0;
#pragma unroll 8
  for (int i = threadIdx.x % WARP * PIECE; i < HIDDEN; i += WARP * PIECE) {
    const uint4 piece = load_piece(row + i);
    bits |= piece.x | piece.y | piece.z | piece.w;
  }
  return greatest(bits & 0x7fff7fffu ? 1.f : 0.f) == 0.f;
}

// A warp routes a row, and lane k gets the choice of rank k. Of equal logits the lowest id wins.
// NaN counts as the least finite float, so minus infinity marks only what cannot be chosen.
__device__ inline Choice choose(const float* logits, const half_t* input, long long row) {
  constexpr int PER_LANE = (EXPERTS + WARP - 1) / WARP;
  const int lane = threadIdx.x % WARP;
  float left[PER_LANE], top, last, mine = minus_infinity();
#pragma unroll
  for (int i = 0; i < PER_LANE; i++) {
    const int expert = i * WARP + lane;
    left[i] = expert < EXPERTS ? fmaxf(logits[row * EXPERTS + expert], -0x1.fffffep127f) : mine;
  }
  int chosen = NONE;
#pragma unroll
  for (int rank = 0; rank < TOP_K; rank++) {
    float best = left[0], negated_id = minus_infinity();
#pragma unroll
    for (int i = 1; i < PER_LANE; i++) best = fmaxf(best, left[i]);
    last = greatest(best);
#pragma unroll
    for (int i = PER_LANE - 1; i >= 0; i--) {
      negated_id = left[i] == last ? -(i * WARP + lane) : negated_id;
    }
    negated_id = greatest(negated_id);
#pragma unroll
    for (int i = 0; i < PER_LANE; i++) {
      left[i] = negated_id == -(i * WARP + lane) ? minus_infinity() : left[i];
    }
    if (rank == 0) top = last;
    if (rank == lane) chosen = -negated_id, mine = last;
  }
  if (top == 0.f && last == 0.f && is_zero(input + row * HIDDEN)) return {NONE, 0.f};

  float total = __expf(mine - top);
#pragma unroll
  for (int i = 0; i < PER_LANE; i++) total += RENORMALIZE ? 0.f : __expf(left[i] - top);
  return {chosen, __expf(mine - top) / across_lanes<WARP>(total, Sum())};
}

// A warp for each row. `members` has room for `rows` pairs for each expert, so no skew drops one.
// It also clears `progress`, which is for Hopper's products.
extern "C" __global__ void __launch_bounds__(ROUTE_THREADS)
    route(const float* logits, const half_t* input, int rows, Choice* choices, Count* counts,
          int* members, int* progress) {
  await_earlier();
  let_next_start();
  if (HOPPER && blockIdx.x == 0) {
    const int max_tiles = min(rows * TOP_K, EXPERTS + rows * TOP_K / TILE_PAIRS);
    for (int i = threadIdx.x; i <= max_tiles; i += ROUTE_THREADS) progress[i] = 0;
  }
  const int row = (blockIdx.x * ROUTE_THREADS + threadIdx.x) / WARP, rank = threadIdx.x % WARP;
  if (row >= rows) return;
  const Choice choice = choose(logits, input, row);
  if (rank >= TOP_K) return;
  choices[row * TOP_K + rank] = choice;
  if (choice.expert == NONE) return;
  members[choice.expert * rows + atomicAdd(&counts[choice.expert].pairs, 1)] = row * TOP_K + rank;
}

// Adds a row's outputs in the order of their ranks. blockIdx.x is the row.
extern "C" __global__ void __launch_bounds__(ROUTE_THREADS, TOP_K <= 8 ? 3 : 1)
    combine(const Choice* choices, const half_t* outputs, float scale, float* residual) {
  await_earlier();
  let_next_start();
  const long long row = blockIdx.x;
  const int column = (blockIdx.y * ROUTE_THREADS + threadIdx.x) * PIECE;
  if (column >= HIDDEN) return;
  float4* target = (float4*)(residual + row * HIDDEN + column);
  const float4 before[] = {target[0], target[1]};
  Choice chosen[TOP_K];
  uint4 pieces[TOP_K];
#pragma unroll
  for (int rank = 0; rank < TOP_K; rank++) {
    chosen[rank] = choices[row * TOP_K + rank];
    pieces[rank] = load_once_in_order(outputs + (row * TOP_K + rank) * HIDDEN + column);
  }
  float sums[PIECE] = {};
#pragma unroll
  for (int rank = 0; rank < TOP_K; rank++) {
    const Floats output(chosen[rank].expert == NONE ? uint4{} : pieces[rank]);
#pragma unroll
    for (int i = 0; i < PIECE; i++) sums[i] = fmaf(chosen[rank].weight, output.at[i], sums[i]);
  }
#pragma unroll
  for (int i = 0; i < 2; i++) {
    const float* sum = sums + 4 * i;
    target[i] = make_float4(fmaf(scale, sum[0], before[i].x), fmaf(scale, sum[1], before[i].y),
                            fmaf(scale, sum[2], before[i].z), fmaf(scale, sum[3], before[i].w));
  }
}
