// The steps between matrix products. The residual stream stays in 32 bits. blockIdx.x is the row.

// Starts a pass: padded rows become zeros, and the others their tokens' embeddings. In a later stage
// they hold the last stage's output already, and `table` is null.
extern "C" __global__ void __launch_bounds__(NORM_THREADS)
    embed(const Token* tokens, const int* picks, const half_t* __restrict__ table,
          float* __restrict__ residual) {
  const Token token = tokens[blockIdx.x];
  const bool pads = token.block == PADDING;
  if (!pads && !table) return;
  const long long start = (long long)(token.id < 0 ? picks[~token.id] : token.id) * HIDDEN;
  float* target = residual + (long long)blockIdx.x * HIDDEN;
#pragma unroll 8
  for (int i = threadIdx.x; i < HIDDEN; i += NORM_THREADS) {
    target[i] = pads ? 0.f : widen(table[start + i]);
  }
}

extern "C" __global__ void add_bias(float* residual, const float* bias) {
  float* row = residual + (long long)blockIdx.x * HIDDEN;
  for (int i = threadIdx.x; i < HIDDEN; i += blockDim.x) row[i] += bias[i];
}

// RMS norm. Output row r comes from row rows[r], or from row r if `rows` is null.
extern "C" __global__ void __launch_bounds__(NORM_THREADS)
    normalize(const float4* residual, const int* rows, const float4* weights, float epsilon,
              uint2* output) {
  constexpr int QUADS = HIDDEN / 4;
  constexpr int QUADS_PER_THREAD = (QUADS + NORM_THREADS - 1) / NORM_THREADS;
  const float4* source = residual + (long long)(rows ? rows[blockIdx.x] : blockIdx.x) * QUADS;

  float4 weighted[QUADS_PER_THREAD];
  float squares = 0.f;
#pragma unroll
  for (int i = 0; i < QUADS_PER_THREAD; i++) {
    const int quad = i * NORM_THREADS + threadIdx.x;
    if (quad >= QUADS) break;
    const float4 x = source[quad], w = weights[quad];
    squares += x.x * x.x + x.y * x.y + x.z * x.z + x.w * x.w;
    weighted[i] = make_float4(x.x * w.x, x.y * w.y, x.z * w.z, x.w * w.w);
  }
  const float scale = rsqrtf(across_group(squares, 0.f, Sum()) / HIDDEN + epsilon);
#pragma unroll
  for (int i = 0; i < QUADS_PER_THREAD; i++) {
    const int quad = i * NORM_THREADS + threadIdx.x;
    if (quad >= QUADS) break;
    const float4 x = weighted[i];
    output[(long long)blockIdx.x * QUADS + quad] =
        make_uint2(narrow_pair(x.x * scale, x.y * scale), narrow_pair(x.z * scale, x.w * scale));
  }
}

struct alignas(2 * SWIGLU_RUN) Run {
  half_t at[SWIGLU_RUN];
};

// A row of the input is the gate's outputs and then the up projection's. The bias may be null.
extern "C" __global__ void swiglu(const Run* gate_up, const float* bias, Run* output) {
  constexpr int RUNS = INTERMEDIATE / SWIGLU_RUN;
  const int run = blockIdx.y * blockDim.x + threadIdx.x;
  if (run >= RUNS) return;
  const Run gates = gate_up[2LL * blockIdx.x * RUNS + run];
  const Run ups = gate_up[2LL * blockIdx.x * RUNS + RUNS + run];
  Run result;
#pragma unroll
  for (int i = 0; i < SWIGLU_RUN; i++) {
    const int column = run * SWIGLU_RUN + i;
    const float gate = widen(gates.at[i]) + (bias ? bias[column] : 0.f);
    const float up = widen(ups.at[i]) + (bias ? bias[INTERMEDIATE + column] : 0.f);
    result.at[i] = narrow(__fdividef(gate, 1.f + __expf(-gate)) * up);
  }
  output[(long long)blockIdx.x * RUNS + run] = result;
}
