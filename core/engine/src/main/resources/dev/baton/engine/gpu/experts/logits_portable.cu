// The router's product for any GPU. A group makes ROWS rows by COLUMNS experts, as in logits.cu, and
// a warp makes a logit at a time.

template <int ROWS, int COLUMNS>
__device__ inline void make_logits(const half_t* input, const half_t* router, int rows, float* logits,
                                   Count* counts) {
  clear(counts);
  for (int i = threadIdx.x / WARP; i < ROWS * COLUMNS; i += ROUTE_THREADS / WARP) {
    const long long row = blockIdx.x * ROWS + i / COLUMNS, expert = blockIdx.y * COLUMNS + i % COLUMNS;
    if (row >= rows || expert >= EXPERTS) continue;
    float sum = 0.f;
#pragma unroll 8
    for (int term = threadIdx.x % WARP * PIECE; term < HIDDEN; term += WARP * PIECE) {
      const Floats weights(load_piece(router + expert * HIDDEN + term));
      weights.add_dot(Floats(load_piece(input + row * HIDDEN + term)), sum);
    }
    sum = across_lanes<WARP>(sum, Sum());
    if (threadIdx.x % WARP == 0) logits[row * EXPERTS + expert] = sum;
  }
}

extern "C" __global__ void __launch_bounds__(ROUTE_THREADS)
    logits_narrow(const half_t* input, const half_t* router, int rows, float* logits, Count* counts) {
  make_logits<16, 8>(input, router, rows, logits, counts);
}

extern "C" __global__ void __launch_bounds__(ROUTE_THREADS)
    logits_wide(const half_t* input, const half_t* router, int rows, float* logits, Count* counts) {
  make_logits<64, 64>(input, router, rows, logits, counts);
}
