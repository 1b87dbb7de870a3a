// What all kernels of a mixture of experts share. A "pair" is a row and one of its choices, and has
// the number row * TOP_K + rank. Activations and the experts' outputs are stored by that number, so
// nothing is sorted, and the order of an expert's pairs changes no result.

constexpr int NONE = -1;

struct alignas(8) Choice {
  int expert;  // NONE for a row of zeros
  float weight;
};

// The two products. A matrix has DEPTH columns, and makes WIDTH outputs from the row `source(pair)`.
// An expert's first row is `stride` rows after that of the expert before it.
struct GateUp {
  static constexpr bool GATED = true;
  static constexpr int DEPTH = HIDDEN, WIDTH = INTERMEDIATE;
  __device__ static int source(int pair) { return pair / TOP_K; }
};

struct Down {
  static constexpr bool GATED = false;
  static constexpr int DEPTH = INTERMEDIATE, WIDTH = HIDDEN;
  __device__ static int source(int pair) { return pair; }
};

__device__ inline float activate(float gate, float up) {
  return USE_GELU ? gated<GeluTanh>(gate, up) : gated<Silu>(gate, up);
}
