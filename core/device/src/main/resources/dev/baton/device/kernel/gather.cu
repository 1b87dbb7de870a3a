// Does a table of copies. Think of them laid end to end: a group of threads takes one tile of that.

// At most one tile.
__device__ inline void copy(const char* source, char* target, int bytes) {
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

// The copy that holds a position. The guess is right if all are of one size, as KV blocks are.
__device__ inline int find(const long long* starts, int count, long long position) {
  const int guess = (2LL * blockIdx.x + 1) * count / (2LL * gridDim.x);
  if (starts[guess] <= position && position < starts[guess + 1]) return guess;
  int low = 0;
  for (int high = count; high - low > 1;) {
    const int middle = (low + high) / 2;
    if (starts[middle] <= position) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

// The table is laid out by Copies.java. What would fall outside a buffer is left out, and flagged.
extern "C" __global__ void __launch_bounds__(THREADS)
    gather(const long long* __restrict__ table, int count, const char* source,
           long long source_bytes, char* target, long long target_bytes, int* out_of_bounds) {
  const long long *sources = table, *targets = table + count, *starts = table + 2 * count;
  long long position = starts[0] + (long long)blockIdx.x * TILE_BYTES;
  const long long end = min(position + TILE_BYTES, starts[count]);
  for (int i = find(starts, count, position); position < end; i++) {
    const long long done = position - starts[i];
    const long long from = sources[i] + done, to = targets[i] + done;
    const int bytes = min(end, starts[i + 1]) - position;
    if (from >= 0 && to >= 0 && from <= source_bytes - bytes && to <= target_bytes - bytes) {
      copy(source + from, target + to, bytes);
    } else {
      *out_of_bounds = 1;
    }
    position += bytes;
  }
}
