// Finds the floor below which top-k or top-p drops a row's logits, by histograms of ever narrower
// ranges.

constexpr int THREAD_BINS = 4;

// The highest logits are in the first bin.
__shared__ __align__(16) unsigned bins[RUNS * THREAD_BINS];

// A bin, with the sums of the bins up to it: without it and with it.
struct Cut {
  unsigned bin, before, through;
};

// The bin at which the running sum reaches `wanted`. If none does, `through` is less than that.
__device__ inline Cut cut_at(unsigned wanted) {
  __shared__ Cut cut;
  const unsigned first = threadIdx.x * THREAD_BINS;
  unsigned mine[THREAD_BINS], sum = 0;
  for (int i = 0; i < THREAD_BINS; i++) sum += mine[i] = bins[first + i];
  const Scan<unsigned> scan = sum_in_group(sum);
  if (scan.total < wanted) return {0, 0, scan.total};
  unsigned before = scan.before;
  for (int i = 0; i < THREAD_BINS; before += mine[i++]) {
    if (before < wanted && before + mine[i] >= wanted) cut = {first + i, before, before + mine[i]};
  }
  __syncthreads();
  return cut;
}

// A floor that keeps the fewest greatest logits whose measure reaches `wanted`, and their ties; or
// `low`, if all from there on fall short. No logit exceeds `high`, and none measures less than a
// lower one. `source.each_logit(floor, f)` must show f at least the logits that reach the floor.
template <typename Source, typename Measure>
__device__ inline float highest_floor(const Source& source, float low, float high, unsigned wanted,
                                      Measure measure) {
  while (low < high) {
    const unsigned highest = rank_of(high), range = highest - rank_of(low);
    const int shift = 32 - __clz(range / (RUNS * THREAD_BINS));
    for (int i = 0; i < THREAD_BINS; i++) bins[threadIdx.x * THREAD_BINS + i] = 0;
    __syncthreads();
    source.each_logit(low, [=](float logit) {
      if (logit >= low && logit <= high) {
        atomicAdd(&bins[(highest - rank_of(logit)) >> shift], measure(logit));
      }
    });
    __syncthreads();
    const Cut cut = cut_at(wanted);
    if (cut.through < wanted) break;
    high = logit_of(highest - (cut.bin << shift));
    low = logit_of(highest - min(((cut.bin + 1) << shift) - 1, range));
    // If none of the bin's logits can be spared, its lower edge is as good as the last of them.
    if (cut.through - wanted < measure(low)) break;
    wanted -= cut.before;
  }
  return low;
}
