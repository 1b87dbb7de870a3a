// The plain sampler: one group takes a row, and reads all of it for each bit of a bound.

constexpr int MAX_THREADS = 1024;

struct Row {
  const float* logits;
  int vocabulary;

  // The sum of `measure` over the logits that reach `floor`.
  template <typename Measure>
  __device__ float measure_from(float floor, Measure measure) const {
    float sum = 0.f;
#pragma unroll 8
    for (int id = threadIdx.x; id < vocabulary; id += blockDim.x) {
      const float logit = logits[id];
      if (logit >= floor) sum += measure(logit);
    }
    return sum_in_group(sum).total;
  }

  // The float with this rank among all bit patterns. The ranks at either end are NaN.
  __device__ static float float_of_rank(unsigned rank) {
    return __uint_as_float(rank >> 31 ? rank & 0x7fffffffu : ~rank);
  }

  // The highest floor that leaves a measure of `wanted`; NaN if none does.
  template <typename Measure>
  __device__ float highest_floor(float wanted, Measure measure) const {
    unsigned rank = 0;
    for (unsigned bit = 1u << 31; bit != 0; bit >>= 1) {
      if (measure_from(float_of_rank(rank | bit), measure) >= wanted) rank |= bit;
    }
    return float_of_rank(rank);
  }

  // The lowest id with the greatest logit. It is a valid id even if every logit is NaN.
  __device__ int likeliest() const {
    float best = -INFINITE;
    int best_id = 0;
#pragma unroll 16
    for (int id = threadIdx.x; id < vocabulary; id += blockDim.x) {
      const float logit = logits[id];
      if (logit > best) {
        best = logit;
        best_id = id;
      }
    }
    return least_in_group(best == greatest_in_group(best) ? best_id : vocabulary);
  }
};

extern "C" __global__ void __launch_bounds__(MAX_THREADS, 1)
    sample(const SamplingParams* draws, const float* logits, int vocabulary, int* picks) {
  const SamplingParams draw = draws[blockIdx.x];
  const Row row = {logits + (long long)blockIdx.x * vocabulary, vocabulary};
  const int likeliest = row.likeliest();
  if (threadIdx.x == 0) picks[blockIdx.x] = likeliest;
  if (draw.temperature == 0.f) return;

  const float greatest = row.logits[likeliest];
  const auto weight = [=](float logit) { return expf((logit - greatest) / draw.temperature); };
  float floor = greatest - draw.min_p_gap;
  if (draw.top_k > 0 && draw.top_k < vocabulary) {
    floor = fmaxf(floor, row.highest_floor(draw.top_k, [](float) { return 1.f; }));
  }
  if (draw.top_p < 1.f) {
    const float wanted = draw.top_p * row.measure_from(floor, weight);
    floor = fmaxf(floor, row.highest_floor(wanted, weight));
  }

  // Each thread weighs a run of ids, and then looks in it for the first that passes the mark.
  const int run = (vocabulary + blockDim.x - 1) / blockDim.x;
  const int first = threadIdx.x * run, end = min(first + run, vocabulary);
  const auto kept = [=](int id) { return row.logits[id] >= floor ? weight(row.logits[id]) : 0.f; };
  double sum = 0;
  for (int id = first; id < end; id++) sum += kept(id);
  const Scan<double> runs = sum_in_group(sum);
  const double mark = draw.uniform * runs.total - runs.before;
  int pick = vocabulary;
  double within = 0;
  for (int id = first; id < end && pick == vocabulary && sum > mark; id++) {
    within += kept(id);
    if (within > 0 && within > mark) pick = id;
  }
  pick = least_in_group(pick);
  if (threadIdx.x == 0 && pick < vocabulary) picks[blockIdx.x] = pick;
}
