// Picks one token from each row of logits, as Draw.java defines it. One group takes a row. Nothing
// is sorted and every sum has a fixed order, so equal logits and draws give equal tokens.

// Written by BatchWriter.java.
struct Draw {
  double uniform;
  float temperature;
  int top_k;
  float top_p;
};

// The sum of `measure` over the logits that reach `floor`.
template <typename Measure>
__device__ float measure_from(const float* logits, float floor, Measure measure) {
  float sum = 0.f;
#pragma unroll 8
  for (int id = threadIdx.x; id < VOCABULARY; id += SAMPLE_THREADS) {
    const float logit = logits[id];
    if (logit >= floor) sum += measure(logit);
  }
  return across_group(sum, 0.f, Sum());
}

// The float with this rank among all bit patterns. The ranks at either end are NaN.
__device__ inline float float_of_rank(unsigned rank) {
  return __uint_as_float(rank >> 31 ? rank & 0x7fffffffu : ~rank);
}

// The highest floor that leaves a measure of `wanted`, found one bit at a time; NaN if none does.
template <typename Measure>
__device__ float highest_floor(const float* logits, float wanted, Measure measure) {
  unsigned rank = 0;
  for (unsigned bit = 1u << 31; bit != 0; bit >>= 1) {
    if (measure_from(logits, float_of_rank(rank | bit), measure) >= wanted) rank |= bit;
  }
  return float_of_rank(rank);
}

// The lowest id with the greatest logit. It is a valid id even if every logit is NaN.
__device__ int likeliest(const float* logits) {
  float best = minus_infinity();
  int best_id = 0;
#pragma unroll 16
  for (int id = threadIdx.x; id < VOCABULARY; id += SAMPLE_THREADS) {
    const float logit = logits[id];
    if (logit > best) {
      best = logit;
      best_id = id;
    }
  }
  const float greatest = across_group(best, minus_infinity(), Max());
  static_assert(VOCABULARY <= 1 << 24, "a float holds every id exactly");
  const float negated = best == greatest ? -(float)best_id : minus_infinity();
  return (int)-across_group(negated, minus_infinity(), Max());
}

extern "C" __global__ void __launch_bounds__(SAMPLE_THREADS, 1)
    sample(const Draw* draws, const float* all_logits, int* picks) {
  const Draw draw = draws[blockIdx.x];
  const float* logits = all_logits + (long long)blockIdx.x * VOCABULARY;
  int pick = likeliest(logits);
  if (draw.temperature == 0.f) {
    if (threadIdx.x == 0) picks[blockIdx.x] = pick;
    return;
  }

  const float greatest = logits[pick];
  const auto weight = [=](float logit) { return expf((logit - greatest) / draw.temperature); };
  float floor = minus_infinity();
  if (draw.top_k > 0 && draw.top_k < VOCABULARY) {
    floor = fmaxf(floor, highest_floor(logits, draw.top_k, [](float) { return 1.f; }));
  }
  if (draw.top_p < 1.f) {
    const float wanted = draw.top_p * measure_from(logits, floor, weight);
    floor = fmaxf(floor, highest_floor(logits, wanted, weight));
  }

  // Each thread weighs a run of ids; then one finds the run, and the id within it.
  constexpr int RUN = (VOCABULARY + SAMPLE_THREADS - 1) / SAMPLE_THREADS;
  __shared__ double of_run[SAMPLE_THREADS];
  const auto kept = [=](int id) {
    return id < VOCABULARY && logits[id] >= floor ? weight(logits[id]) : 0.f;
  };
  double sum = 0;
  for (int i = 0; i < RUN; i++) sum += kept(threadIdx.x * RUN + i);
  of_run[threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.x != 0) return;

  double total = 0;
  for (int run = 0; run < SAMPLE_THREADS; run++) total += of_run[run];
  const double mark = draw.uniform * total;
  double before = 0;
  int run = 0;
  while (run < SAMPLE_THREADS - 1 && before + of_run[run] <= mark) before += of_run[run++];
  double within = 0;
  for (int id = run * RUN; id < (run + 1) * RUN; id++) {
    within += kept(id);
    if (before + within > mark) {
      pick = id;
      break;
    }
  }
  picks[blockIdx.x] = pick;
}
