// The tuned sampler's first kernel, which is the only one that always reads all of the logits.
// A row is cut into RUNS runs of RUN ids, and is read PACK logits at a time; see TunedSampler.java.

// The lanes that read a run together.
constexpr int TEAM = 8;

// The weight of a logit at a temperature, if `top` weighs 1. What would be NaN is 0.
struct Weight {
  float top, scale;

  __device__ Weight(float top, float temperature)
      : top(top), scale(fminf(1.442695041f / temperature, 0x1p127f)) {}

  __device__ float operator()(float logit) const { return fmaxf(exp2f((logit - top) * scale), 0.f); }
};

// One lane's logits of a run. Past the row's end they are NaN, which reaches no floor.
struct Share {
  float logits[RUN / TEAM];

  __device__ Share(const float* row, int vocabulary, int run) {
    struct __align__(4 * PACK) Pack {
      float logits[PACK];
    };
#pragma unroll
    for (int i = 0; i < RUN / TEAM; i += PACK) {
      const int id = run * RUN + i * TEAM + threadIdx.x % TEAM * PACK;
      Pack pack;
      for (float& logit : pack.logits) logit = __uint_as_float(0x7fffffffu);
      if (id < vocabulary) pack = *(const Pack*)(row + id);
      for (int j = 0; j < PACK; j++) logits[i + j] = pack.logits[j];
    }
  }

  // The whole run's greatest logit.
  __device__ float top() const {
    float top = -INFINITE;
#pragma unroll
    for (float logit : logits) top = fmaxf(top, logit);
    return scan_lanes<TEAM>(top, -INFINITE, Greater()).total;
  }

  // The weight of the whole run's logits that reach `floor`.
  __device__ float mass(Weight weight, float floor) const {
    float sum = 0.f;
#pragma unroll
    for (float logit : logits) sum += logit >= floor ? weight(logit) : 0.f;
    return scan_lanes<TEAM>(sum, 0.f, Plus()).total;
  }
};

// A run's greatest logit, and its weight if that logit weighs 1.
struct __align__(8) Summary {
  float top, mass;
};

// A team for each run; blockIdx.y is the row.
extern "C" __global__ void summarize(const SamplingParams* draws, const float* logits, int vocabulary,
                                     Summary* summaries) {
  const int run = (blockIdx.x * blockDim.x + threadIdx.x) / TEAM;
  const float temperature = draws[blockIdx.y].temperature;
  const Share share(logits + (long long)blockIdx.y * vocabulary, vocabulary, run);
  const float top = share.top();
  const float mass = share.mass(Weight(top, temperature), -INFINITE);
  if (threadIdx.x % TEAM == 0) summaries[blockIdx.y * RUNS + run] = {top, mass};
}
