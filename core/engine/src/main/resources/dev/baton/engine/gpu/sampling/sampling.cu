// The tuned sampler's second kernel. A group takes a row, and its thread i answers for run i. It
// reads again only the runs whose tops reach a floor, so top-k 50 reads about 50 runs.

// The runs' greatest logits alone.
struct Tops {
  float mine;

  template <typename Visit>
  __device__ void each_logit(float, Visit visit) const {
    visit(mine);
  }
};

// The runs that a pass reads, in no fixed order.
__shared__ int listed_runs[RUNS], listed;

struct Runs {
  const float* row;
  int vocabulary;
  float my_top;

  // Deals the runs that reach `floor` to the teams.
  template <typename Visit>
  __device__ void each(float floor, Visit visit) const {
    if (threadIdx.x == 0) listed = 0;
    __syncthreads();
    if (my_top >= floor) listed_runs[atomicAdd(&listed, 1)] = threadIdx.x;
    __syncthreads();
    for (int i = threadIdx.x / TEAM; i < listed; i += RUNS / TEAM) {
      visit(listed_runs[i], Share(row, vocabulary, listed_runs[i]));
    }
    __syncthreads();
  }

  template <typename Visit>
  __device__ void each_logit(float floor, Visit visit) const {
    each(floor, [=](int, const Share& share) {
#pragma unroll
      for (float logit : share.logits) visit(logit);
    });
  }

  // The weight of the logits of this thread's run that reach `floor`.
  __device__ float my_mass(Weight weight, float floor) const {
    __shared__ float masses[RUNS];
    each(floor, [&](int run, const Share& share) {
      const float mass = share.mass(weight, floor);
      if (threadIdx.x % TEAM == 0) masses[run] = mass;
    });
    return my_top >= floor ? masses[threadIdx.x] : 0.f;
  }

  // Thread i gets the run's logit i, or minus infinity if there is none.
  __device__ float logit_in(int run) const {
    static_assert(RUN <= RUNS, "the vocabulary is too large");
    const int id = run * RUN + threadIdx.x;
    return threadIdx.x < RUN && id < vocabulary ? row[id] : -INFINITE;
  }
};

// It is 0 if no logit is above minus infinity.
__device__ inline int likeliest(const Runs& runs, float greatest) {
  if (greatest == -INFINITE) return 0;
  const int run = least_in_group(runs.my_top == greatest ? threadIdx.x : RUNS);
  return run * RUN + least_in_group(runs.logit_in(run) == greatest ? threadIdx.x : RUN);
}

__device__ inline float top_k_floor(const Runs& runs, float greatest, int k) {
  const auto count = [](float) { return 1u; };
  // At least k logits reach the k-th greatest top. Masked logits are never counted.
  const float low = highest_floor(Tops{runs.my_top}, -GREATEST_FINITE, greatest, k, count);
  return highest_floor(runs, low, greatest, k, count);
}

// `total` is the weight of the logits that reach `floor`.
__device__ inline float top_p_floor(const Runs& runs, Weight weight, float floor, float total,
                                    float p) {
  // Even a whole row of logits this light would hold only half of the weight that is to go.
  const float light = weight.top + log2f((1.f - p) * total / (2.f * runs.vocabulary)) / weight.scale;
  // Shares of the total are counted in integers, whose sums do not depend on their order.
  const float unit = 0x1p31f / total;
  return highest_floor(runs, fmaxf(floor, light), weight.top, fmaxf(p * 0x1p31f, 1.f),
                       [=](float logit) { return __float2uint_rn(weight(logit) * unit); });
}

// The last thread that has weight and starts at or before the mark. However sums round, there is one.
__device__ inline int holder(float weight, double start, double mark) {
  return -least_in_group(weight > 0.f && start <= mark ? -(int)threadIdx.x : 0);
}

__device__ inline int drawn(const Runs& runs, float greatest, float my_mass, const SamplingParams& draw) {
  const Weight weight(greatest, draw.temperature);
  float floor = greatest - draw.min_p_gap;
  if (draw.top_k > 0 && draw.top_k < runs.vocabulary) {
    floor = fmaxf(floor, top_k_floor(runs, greatest, draw.top_k));
  }
  float mass = floor > -INFINITE ? runs.my_mass(weight, floor) : my_mass * weight(runs.my_top);
  if (draw.top_p < 1.f) {
    floor = top_p_floor(runs, weight, floor, sum_in_group(mass).total, draw.top_p);
    mass = runs.my_mass(weight, floor);
  }

  __shared__ double mark_in_run;
  const Scan<double> masses = sum_in_group<double>(mass);
  const double mark = draw.uniform * masses.total;
  const int run = holder(mass, masses.before, mark);
  if (threadIdx.x == run) mark_in_run = mark - masses.before;
  const float logit = runs.logit_in(run);
  const float kept = logit >= floor ? weight(logit) : 0.f;
  const double start = sum_in_group<double>(kept).before;
  return run * RUN + holder(kept, start, mark_in_run);
}

extern "C" __global__ void __launch_bounds__(RUNS, 1)
    pick(const SamplingParams* draws, const float* logits, int vocabulary, const Summary* summaries,
         int* picks) {
  const SamplingParams draw = draws[blockIdx.x];
  const Summary mine = summaries[blockIdx.x * RUNS + threadIdx.x];
  const Runs runs = {logits + (long long)blockIdx.x * vocabulary, vocabulary, mine.top};
  const float greatest = greatest_in_group(mine.top);
  const bool weighs = draw.temperature > 0.f && greatest > -INFINITE && greatest < INFINITE;
  const int id = weighs ? drawn(runs, greatest, mine.mass, draw) : likeliest(runs, greatest);
  if (threadIdx.x == 0) picks[blockIdx.x] = id;
}
