// A gated MLP's activation. A row of the input is `width` gates and then as many outputs of the up
// projection. The bias may be null. blockIdx.x is the row.

template <int LENGTH>
struct alignas(2 * LENGTH) Run {
  half_t at[LENGTH];
};

template <typename Function, int LENGTH>
__device__ inline void gate_run(const Run<LENGTH>* gate_up, const float* bias, int width,
                                Run<LENGTH>* output) {
  const int runs = (unsigned)width / LENGTH, run = blockIdx.y * blockDim.x + threadIdx.x;
  if (run >= runs) return;
  const Run<LENGTH> gates = gate_up[2LL * blockIdx.x * runs + run];
  const Run<LENGTH> ups = gate_up[2LL * blockIdx.x * runs + runs + run];
  Run<LENGTH> result;
#pragma unroll
  for (int i = 0; i < LENGTH; i++) {
    const int column = run * LENGTH + i;
    float gate = widen(gates.at[i]), up = widen(ups.at[i]);
    if (bias) gate += bias[column], up += bias[width + column];
    result.at[i] = narrow(gated<Function>(gate, up));
  }
  output[(long long)blockIdx.x * runs + run] = result;
}

// A thread takes GLU_RUN elements if rows are aligned for that, and otherwise one.
template <typename Function>
__device__ inline void gate_row(const half_t* gate_up, const float* bias, int width,
                                half_t* output) {
  let_next_start();
  await_earlier();
  if (width % GLU_RUN == 0) {
    gate_run<Function>((const Run<GLU_RUN>*)gate_up, bias, width, (Run<GLU_RUN>*)output);
  } else {
    gate_run<Function>((const Run<1>*)gate_up, bias, width, (Run<1>*)output);
  }
}

extern "C" __global__ void silu_and_mul(const half_t* gate_up, const float* bias, int width,
                                        half_t* output) {
  gate_row<Silu>(gate_up, bias, width, output);
}

extern "C" __global__ void gelu_tanh_and_mul(const half_t* gate_up, const float* bias, int width,
                                             half_t* output) {
  gate_row<GeluTanh>(gate_up, bias, width, output);
}
