// Does a table of copies. blockIdx.y is the copy, and blockIdx.x a tile of it.

// Written by KernelGatherer.java.
struct alignas(32) Copy {
  const char* source;
  char* target;
  long long bytes;
};

extern "C" __global__ void __launch_bounds__(THREADS) gather(const Copy* copies) {
  // The table is in host memory, where every read crosses the bus.
  __shared__ Copy copy;
  if (threadIdx.x == 0) copy = copies[blockIdx.y];
  __syncthreads();

  const int start = blockIdx.x * TILE_BYTES;
  const int bytes = min((int)copy.bytes - start, TILE_BYTES);
  if (bytes <= 0) return;
  const char* source = copy.source + start;
  char* target = copy.target + start;

  const bool aligned = ((unsigned long long)source | (unsigned long long)target) % 16 == 0;
  const int words = aligned ? bytes / 16 : 0;
  constexpr int WORDS_PER_THREAD = TILE_BYTES / 16 / THREADS;
  uint4 held[WORDS_PER_THREAD];
#pragma unroll
  for (int i = 0; i < WORDS_PER_THREAD; i++) {
    const int word = i * THREADS + threadIdx.x;
    if (word < words) held[i] = ((const uint4*)source)[word];
  }
#pragma unroll
  for (int i = 0; i < WORDS_PER_THREAD; i++) {
    const int word = i * THREADS + threadIdx.x;
    if (word < words) ((uint4*)target)[word] = held[i];
  }
  for (int i = words * 16 + threadIdx.x; i < bytes; i += THREADS) target[i] = source[i];
}
