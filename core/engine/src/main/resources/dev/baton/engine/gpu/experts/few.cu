// The experts of a few rows, which seldom share one. Each pair streams its own matrices through
// registers, and each group routes its row again, which is sooner done than another launch.

// The compiler would move `load_once` behind `await_earlier`, since it takes its source as constant.
__device__ inline uint4 load_weights(const half_t* source) {
#if HOPPER
  uint4 piece;
  asm volatile("ld.global.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(piece.x), "=r"(piece.y), "=r"(piece.z), "=r"(piece.w)
               : "l"(source)
               : "memory");
  return piece;
#else
  return load_piece(source);
#endif
}

// A warp multiplies `x` by ROWS rows, and has RUN pieces of each in flight in a lane. The first of
// them are on their way before `x` is awaited.
template <int DEPTH, int RUN, int ROWS, typename Row>
__device__ inline void multiply_rows(float (&sums)[ROWS], const half_t* x, Row row) {
#pragma unroll 1
  for (int from = 0; from < DEPTH; from += RUN * WARP * PIECE) {
    const auto term = [&](int i) { return from + (i * WARP + int(threadIdx.x % WARP)) * PIECE; };
    const auto exists = [&](int i) { return DEPTH % (RUN * WARP * PIECE) == 0 || term(i) < DEPTH; };
    uint4 weights[ROWS][RUN];
#pragma unroll
    for (int i = 0; i < ROWS * RUN; i++) {
      weights[i / RUN][i % RUN] =
          exists(i % RUN) ? load_weights(row(i / RUN) + term(i % RUN)) : uint4{};
    }
    await_earlier();
#pragma unroll
    for (int i = 0; i < RUN; i++) {
      const Floats factor(exists(i) ? load_piece(x + term(i)) : uint4{});
#pragma unroll
      for (int r = 0; r < ROWS; r++) factor.add_dot(Floats(weights[r][i]), sums[r]);
    }
  }
#pragma unroll
  for (int r = 0; r < ROWS; r++) sums[r] = across_lanes<WARP>(sums[r], Sum());
}

__device__ inline Choice choose_in_group(const float* logits, const half_t* input, int row, int rank) {
  __shared__ Choice choices[WARP];
  if (threadIdx.x < WARP) choices[threadIdx.x] = choose(logits, input, row);
  __syncthreads();
  return choices[rank];
}

// A warp makes FEW_COLUMNS activations of the pair blockIdx.y.
extern "C" __global__ void __launch_bounds__(FEW_THREADS, 4)
    gate_up_few(const float* logits, const half_t* input, const half_t* weights, int stride,
                half_t* activations) {
  await_earlier();
  let_next_start();
  const int pair = blockIdx.y, row = pair / TOP_K;
  const long long expert = choose_in_group(logits, input, row, pair % TOP_K).expert;
  if (expert == NONE) return;
#pragma unroll 1
  for (int i = 0; i < FEW_COLUMNS; i++) {
    const int column = ((blockIdx.x * FEW_COLUMNS + i) * FEW_THREADS + threadIdx.x) / WARP;
    if (column >= INTERMEDIATE) return;
    const half_t* gate = weights + (expert * stride + column) * HIDDEN;
    float sums[2] = {};
    multiply_rows<HIDDEN, 4>(sums, input + row * HIDDEN,
                             [&](int up) { return gate + up * INTERMEDIATE * HIDDEN; });
    const half_t activation = narrow(activate(sums[0], sums[1]));
    if (threadIdx.x % WARP == 0) activations[pair * INTERMEDIATE + column] = activation;
  }
}

// A group adds to DOWN_COLUMNS of the row blockIdx.y, with a warp for each of its choices.
extern "C" __global__ void __launch_bounds__(TOP_K * WARP, TOP_K < 24 ? 24 / TOP_K : 1)
    down_few(const float* logits, const half_t* input, const half_t* activations, const half_t* weights,
             int stride, float scale, float* residual) {
  constexpr int PIECES = (INTERMEDIATE + WARP * PIECE - 1) / (WARP * PIECE);
  __shared__ float parts[TOP_K][DOWN_COLUMNS];
  const int row = blockIdx.y, rank = threadIdx.x / WARP, first = blockIdx.x * DOWN_COLUMNS;
  float* target = residual + row * HIDDEN + first + threadIdx.x % DOWN_COLUMNS;
  const float before = *target;
  const Choice choice = choose_in_group(logits, input, row, rank);
  if (choice.expert == NONE) return await_earlier();
  const half_t* matrix = weights + ((long long)choice.expert * stride + first) * INTERMEDIATE;
  float sums[DOWN_COLUMNS] = {};
  multiply_rows<INTERMEDIATE, (PIECES < 3 ? PIECES : 3)>(
      sums, activations + (row * TOP_K + rank) * INTERMEDIATE,
      [&](int r) { return matrix + r * INTERMEDIATE; });
#pragma unroll
  for (int r = 0; r < DOWN_COLUMNS; r++) {
    if (threadIdx.x % WARP == 0) parts[rank][r] = choice.weight * sums[r];
  }
  __syncthreads();
  if (threadIdx.x >= DOWN_COLUMNS) return;
  float sum = 0.f;
#pragma unroll
  for (int part = 0; part < TOP_K; part++) sum += parts[part][threadIdx.x];
  *target = before + scale * sum;
}
