// What all kernels of a mixture of experts share. A "pair" is a row and one of its choices, and has
// the number row * TOP_K + rank. Activations and the experts' outputs are stored by that number, so
// nothing is sorted, and the order of an expert's pairs changes no result.

constexpr int PIECE = 8;  // elements in 16 bytes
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

// GELU's (1 + tanh(y)) / 2 is the sigmoid of 2y.
__device__ inline float activate(float gate, float up) {
  const float x = USE_GELU ? 1.5957691f * (gate + 0.044715f * gate * gate * gate) : gate;
  return __fdividef(gate, 1.f + __expf(-x)) * up;
}

struct Floats {
  float at[PIECE];

  __device__ explicit Floats(uint4 piece) {
    const unsigned words[] = {piece.x, piece.y, piece.z, piece.w};
#pragma unroll
    for (int i = 0; i < PIECE; i++) at[i] = widen(half_t(words[i / 2] >> i % 2 * 16));
  }

  __device__ void add_dot(const Floats& other, float& sum) const {
#pragma unroll
    for (int i = 0; i < PIECE; i++) sum += at[i] * other.at[i];
  }
};

__device__ inline uint4 load_piece(const half_t* source) { return *(const uint4*)source; }

// On Hopper a kernel starts while the one before it still runs. Until `await_earlier`, it may only
// read weights, and what was complete when that one called `let_next_start`. No pointer to an
// earlier kernel's output is __restrict__, since the compiler could then load it ahead of the wait.
#if HOPPER
__device__ inline void await_earlier() { asm volatile("griddepcontrol.wait;" ::: "memory"); }
__device__ inline void let_next_start() {
  asm volatile("griddepcontrol.launch_dependents;" ::: "memory");
}
__device__ inline void prefetch(const half_t* line) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(line));
}
#else
__device__ inline void await_earlier() {}
__device__ inline void let_next_start() {}
__device__ inline void prefetch(const half_t*) {}
#endif
