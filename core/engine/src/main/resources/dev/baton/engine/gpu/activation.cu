// A gated MLP's functions, which are both x * sigmoid(steepness(x)). Several kernels apply them and
// must agree to the bit, so no rounding is left to the compiler's choice.

struct Silu {
  __device__ static float steepness(float x) { return x; }
};

// GELU's (1 + tanh(y)) / 2 is the sigmoid of 2y.
struct GeluTanh {
  __device__ static float steepness(float x) { return 1.5957691216f * fmaf(0.044715f * x * x, x, x); }
};

template <typename Function>
__device__ inline float gated(float gate, float up) {
  return __fdividef(gate, 1.f + __expf(-Function::steepness(gate))) * up;
}
