// The experts of a few rows, which seldom share one. Each pair streams its own matrices through
// registers, and each group routes its row again, which is sooner done than another launch.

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
    multiply_rows<4>(sums, input + row * HIDDEN, HIDDEN,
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
  multiply_rows<(PIECES < 3 ? PIECES : 3)>(
      sums, activations + (row * TOP_K + rank) * INTERMEDIATE, INTERMEDIATE,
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
