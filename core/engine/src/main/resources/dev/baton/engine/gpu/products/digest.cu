// Made-up rows for ProductDigests.java, and the digests of their products. blockIdx.x is
// the row.

__device__ inline unsigned scramble(unsigned bits) {
  bits = (bits ^ bits >> 16) * 0x7feb352du;
  bits = (bits ^ bits >> 15) * 0x846ca68bu;
  return bits ^ bits >> 16;
}

// Values within 1, of which each two are also a finite float.
extern "C" __global__ void make_up_rows(half_t* rows, int width) {
  for (int i = threadIdx.x; i < width; i += blockDim.x) {
    rows[(long long)blockIdx.x * width + i] = narrow(int(scramble(blockIdx.x * width + i)) * 0x1p-31f);
  }
}

extern "C" __global__ void digest_rows(const half_t* rows, int width, unsigned* digests) {
  __shared__ unsigned digest;
  if (threadIdx.x == 0) digest = 0;
  __syncthreads();
  unsigned own = 0;
#pragma unroll 8
  for (int i = threadIdx.x; i < width; i += blockDim.x) {
    own += scramble(scramble(i) + rows[(long long)blockIdx.x * width + i]);
  }
  atomicAdd(&digest, own);
  __syncthreads();
  if (threadIdx.x == 0) digests[blockIdx.x] = digest;
}
