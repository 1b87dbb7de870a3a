// One row times a small matrix. A group makes GEMV_OUTPUTS outputs and each of its warps takes
// GEMV_TERMS of their terms, so the whole matrix is on its way before the row is awaited.

// With `wide` the output is f32, and with `adds` it is added to.
extern "C" __global__ void __launch_bounds__(WARP * WARP)
    gemv(const half_t* input, const half_t* weights, int inputs, float scale, int wide, int adds,
         void* output) {
  __shared__ float parts[WARP][GEMV_OUTPUTS];
  const int warp = threadIdx.x / WARP, from = warp * GEMV_TERMS, first = blockIdx.x * GEMV_OUTPUTS;
  float sums[GEMV_OUTPUTS] = {};
  multiply_rows<GEMV_TERMS / WARP / PIECE>(sums, input + from, min(inputs - from, GEMV_TERMS),
                                           [&](int r) { return weights + (first + r) * inputs + from; });
#pragma unroll
  for (int r = 0; r < GEMV_OUTPUTS; r++) {
    if (threadIdx.x % WARP == 0) parts[warp][r] = sums[r];
  }
  const int index = first + threadIdx.x;
  const float before = adds && threadIdx.x < GEMV_OUTPUTS ? ((const float*)output)[index] : 0.f;
  __syncthreads();
  if (threadIdx.x >= GEMV_OUTPUTS) return;
  float sum = 0.f;
  for (int part = 0; part < blockDim.x / WARP; part++) sum += parts[part][threadIdx.x];
  if (wide) {
    ((float*)output)[index] = before + scale * sum;
  } else {
    ((half_t*)output)[index] = narrow(sum);
  }
}
