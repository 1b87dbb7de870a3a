// Dummy weights, with the very bits that RandomValues.java gives on the host.

// One round of SplitMix64.
__device__ inline long long mix(unsigned long long z) {
  z += 0x9e3779b97f4a7c15ull;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9ull;
  z = (z ^ z >> 27) * 0x94d049bb133111ebull;
  return (long long)(z ^ z >> 31);
}

extern "C" __global__ void draw_weights(half_t* target, long long count, unsigned long long seed,
                                        float mean, float amplitude) {
  const long long step = (long long)gridDim.x * blockDim.x;
  for (long long i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += step) {
    target[i] = narrow(fmaf((float)(int)(mix(seed + i) >> 40) * 0x1p-23f, amplitude, mean));
  }
}
