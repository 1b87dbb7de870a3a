// Changes rows of logits in place before the draw: the bias, then the penalties, then the mask.
// The host's side is TokenCounts.java and GpuLogitsProcessor.java.

// A token's count, as Penalties.java describes it.
constexpr unsigned IN_PROMPT = 1, IN_ANSWER = 2;

struct Occurrence {
  int slot, token, in_answer;
};

extern "C" __global__ void clear_counts(unsigned* row, int vocabulary) {
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (id < vocabulary) row[id] = 0;
}

// The counts are integers, so the order of the updates changes nothing.
extern "C" __global__ void count_tokens(const Occurrence* all, int length, unsigned* counts,
                                        int vocabulary) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= length) return;
  const Occurrence mine = all[index];
  unsigned* count = counts + (long long)mine.slot * vocabulary + mine.token;
  if (mine.in_answer) {
    atomicAdd(count, IN_ANSWER);
  } else {
    atomicOr(count, IN_PROMPT);
  }
}

struct Bias {
  int token;
  float value;
};

struct Rules {
  float* logits;
  float* original;          // takes the logits from before any change, unless it is null
  const unsigned* counts;   // null for no penalties
  const unsigned* allowed;  // a bit for each id; null allows all
  const Bias* biases;
  const int* guesses;
  int bias_count, guess_count;
  float repetition, frequency, presence;
};

// The arithmetic of Penalties.apply, to the bit.
__device__ inline float penalized(float logit, unsigned count, const Rules& rules) {
  float result = logit > 0.f ? logit / rules.repetition : logit * rules.repetition;
  const unsigned in_answer = count / IN_ANSWER;
  if (in_answer > 0) result = fmaf(-rules.frequency, (float)in_answer, result) - rules.presence;
  return fminf(fmaxf(result, -GREATEST_FINITE), GREATEST_FINITE);
}

// A group takes a tile of ids; blockIdx.y is the row.
extern "C" __global__ void __launch_bounds__(TILE_THREADS)
    process_logits(const Rules* all, int vocabulary) {
  constexpr int EACH = TILE / TILE_THREADS;
  __shared__ float bias[TILE];
  const Rules rules = all[blockIdx.y];
  const int first = blockIdx.x * TILE;

  float logits[EACH];
  unsigned counts[EACH], allowed[EACH];
#pragma unroll
  for (int i = 0; i < EACH; i++) {
    const int at = i * TILE_THREADS + threadIdx.x, id = min(first + at, vocabulary - 1);
    logits[i] = rules.logits[id];
    counts[i] = rules.counts ? rules.counts[id] : 0;
    allowed[i] = rules.allowed ? rules.allowed[id / 32] >> id % 32 & 1 : 1;
    bias[at] = 0.f;
  }
  __syncthreads();
  for (int i = threadIdx.x; i < rules.bias_count; i += TILE_THREADS) {
    const Bias given = rules.biases[i];
    if (given.token >= first && given.token < first + TILE) bias[given.token - first] = given.value;
  }
  __syncthreads();

#pragma unroll
  for (int i = 0; i < EACH; i++) {
    const int at = i * TILE_THREADS + threadIdx.x, id = first + at;
    if (id >= vocabulary) continue;
    for (int j = 0; j < rules.guess_count; j++) counts[i] += rules.guesses[j] == id ? IN_ANSWER : 0;
    float logit = logits[i] + bias[at];
    if (counts[i] != 0) logit = penalized(logit, counts[i], rules);
    if (!allowed[i]) logit = -INFINITE;
    if (logit != logits[i]) rules.logits[id] = logit;
    if (rules.original) rules.original[id] = logits[i];
  }
}
