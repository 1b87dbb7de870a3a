// The router's product on tensor cores. A group makes 16 * M rows by 8 * N experts, and its warps
// share the terms in the same way for any M and N, so a row's logits do not depend on its batch.

template <int M, int N>
__device__ inline void make_logits(const half_t* input, const half_t* router, int rows, float* logits,
                                   Count* counts) {
  constexpr int WARPS = ROUTE_THREADS / WARP, STRIDE = WARPS * 4 * PIECE;
  __shared__ float parts[WARPS][16][8 * N];
  const int warp = threadIdx.x / WARP, line = threadIdx.x % WARP / 4, quad = threadIdx.x % 4;
  const int first_row = blockIdx.x * 16 * M, first_expert = blockIdx.y * 8 * N;
  const int first_term = (warp * 4 + quad) * PIECE;
  const auto weights = [&](int n) {
    return router + min(first_expert + 8 * n + line, EXPERTS - 1) * HIDDEN;
  };

  let_next_start();
  for (int term = first_term; N == 1 && term < HIDDEN; term += STRIDE) prefetch(weights(0) + term);
  await_earlier();

  // A lane's 16 bytes are not the terms that its registers stand for, but alike so in both factors.
  float sums[M][N][4] = {};
#pragma unroll(N == 1 ? 8 : 1)
  for (int from = 0; from < HIDDEN; from += STRIDE) {
    const int term = from + first_term;
    const auto load = [&](const half_t* row) {
      return HIDDEN % STRIDE == 0 || term < HIDDEN ? load_piece(row + term) : uint4{};
    };
    uint4 x[2 * M], w[N];
#pragma unroll
    for (int i = 0; i < 2 * M; i++) {
      x[i] = load(input + (long long)min(first_row + 8 * i + line, rows - 1) * HIDDEN);
    }
#pragma unroll
    for (int n = 0; n < N; n++) w[n] = load(weights(n));
#pragma unroll
    for (int i = 0; i < M * N; i++) {
      const uint4 upper = x[i / N * 2], lower = x[i / N * 2 + 1], b = w[i % N];
      multiply_add(sums[i / N][i % N], {upper.x, lower.x, upper.y, lower.y}, b.x, b.y);
      multiply_add(sums[i / N][i % N], {upper.z, lower.z, upper.w, lower.w}, b.z, b.w);
    }
  }

#pragma unroll
  for (int m = 0; m < M; m++) {
    if (m > 0) __syncthreads();
#pragma unroll
    for (int i = 0; i < 4 * N; i++) {
      parts[warp][line + i % 4 / 2 * 8][i / 4 * 8 + quad * 2 + i % 2] = sums[m][i / 4][i % 4];
    }
    __syncthreads();
    for (int i = threadIdx.x; i < 16 * 8 * N; i += ROUTE_THREADS) {
      const int row = first_row + 16 * m + i / (8 * N), expert = first_expert + i % (8 * N);
      float sum = 0.f;
#pragma unroll
      for (int part = 0; part < WARPS; part++) sum += parts[part][i / (8 * N)][i % (8 * N)];
      if (row < rows && expert < EXPERTS) logits[row * EXPERTS + expert] = sum;
    }
  }
  clear(counts);
}

extern "C" __global__ void __launch_bounds__(ROUTE_THREADS, 2)
    logits_narrow(const half_t* input, const half_t* router, int rows, float* logits, Count* counts) {
  make_logits<1, 1>(input, router, rows, logits, counts);
}

extern "C" __global__ void __launch_bounds__(ROUTE_THREADS)
    logits_wide(const half_t* input, const half_t* router, int rows, float* logits, Count* counts) {
  make_logits<4, 8>(input, router, rows, logits, counts);
}
