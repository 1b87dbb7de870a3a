// A token's log-probability, and the likeliest tokens'. A group takes a row, and its thread i the
// stripe of ids i, i + blockDim.x and so on. The host's side is GpuLogprobs.java.

struct Request {
  const float* logits;
  const int* chosen;
  int alternatives;  // no more than the vocabulary
};

struct Report {
  float chosen;
  int rank;
  struct {
    int id;
    float logprob;
  } top[MAX_ALTERNATIVES];
};

// Keys order as their logits do, and of equal logits the lower id has the greater. None is 0.
typedef unsigned long long Key;

__device__ inline Key key_of(float logit, int id) { return (Key)rank_of(logit) << 32 | ~(unsigned)id; }

__device__ inline Key greater(Key a, Key b) { return a > b ? a : b; }

__device__ inline Key greatest_key(Key mine) {
  return scan_group(mine, Key(0), [](Key a, Key b) { return greater(a, b); }).total;
}

// Shows `visit` this thread's stripe in order. A batch of loads is under way before any is used.
template <typename Visit>
__device__ inline void each_in_stripe(const float* logits, int vocabulary, Visit visit) {
  constexpr int LOADS = 16;
  for (int first = threadIdx.x; first < vocabulary; first += LOADS * blockDim.x) {
    float loaded[LOADS];
#pragma unroll
    for (int i = 0; i < LOADS; i++) loaded[i] = logits[min(first + i * (int)blockDim.x, vocabulary - 1)];
#pragma unroll
    for (int i = 0; i < LOADS; i++) {
      const int id = first + i * blockDim.x;
      if (id < vocabulary) visit(loaded[i], id);
    }
  }
}

extern "C" __global__ void __launch_bounds__(1024, 1)
    log_softmax(const Request* requests, int vocabulary, Report* reports) {
  const Request request = requests[blockIdx.x];
  Report& report = reports[blockIdx.x];

  Key mine = 0;  // the greatest of this stripe that has not been reported
  each_in_stripe(request.logits, vocabulary,
                 [&](float logit, int id) { mine = greater(mine, key_of(logit, id)); });
  Key best = greatest_key(mine);
  const float greatest = logit_of(best >> 32);

  const float chosen = request.logits[*request.chosen];
  float sum = 0.f;
  int likelier = 0;
  each_in_stripe(request.logits, vocabulary, [&](float logit, int) {
    sum += __expf(logit - greatest);
    likelier += logit > chosen;
  });
  const float log_sum = logf(sum_in_group<double>(sum).total);
  likelier = sum_in_group(likelier).total;
  if (threadIdx.x == 0) {
    report.chosen = chosen - greatest - log_sum;
    report.rank = 1 + likelier;
  }

  for (int place = 0; place < request.alternatives; place++) {
    const int id = ~(unsigned)best;
    if (threadIdx.x == 0) report.top[place] = {id, logit_of(best >> 32) - greatest - log_sum};
    // The whole group looks for the next greatest of the stripe that has given one up.
    const int stripe = id % blockDim.x;
    Key next = 0;
    for (int other = stripe + threadIdx.x * blockDim.x; other < vocabulary; other += blockDim.x * blockDim.x) {
      const Key key = key_of(request.logits[other], other);
      if (key < best) next = greater(next, key);
    }
    next = greatest_key(next);
    if (threadIdx.x == stripe) mine = next;
    best = greatest_key(mine);
  }
}
