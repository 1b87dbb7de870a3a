// What becomes of a tile's sums in few_rows.cu.

// In the order of Gemm.Ending. The last two take a tile's first half as gates, and the rest as ups.
enum Ending { NARROW, WIDE, ADDED, SILU, GELU_TANH };

struct Target {
  int rows, outputs;
  Ending ending;
  float scale;
  void* output;
};

// A thread has two neighbours of every eight columns, in two rows.
template <int N>
struct Results : Target {
  const int first_column;
  float2 before[N / 4];  // loaded while the sums are made

  __device__ Results(const Target& target, int first_column) : Target(target), first_column(first_column) {
    if (ending == ADDED) for_each<N>([&](int i, int at) { before[i] = ((const float2*)output)[at]; });
  }

  // Gives the action each pair's index among the thread's, and among the output's.
  template <int COLUMNS, typename Action>
  __device__ void for_each(Action action) const {
#pragma unroll
    for (int i = 0; i < COLUMNS / 4; i++) {
      const int row = threadIdx.x / WARP * 16 + i % 2 * 8 + threadIdx.x % WARP / 4;
      const int column = first_column + i / 2 * 8 + threadIdx.x % 4 * 2;
      if (row < rows && column < outputs) action(i, (row * outputs + column) / 2);
    }
  }

  // The sums are rounded first, as they are on their way to glu.cu.
  template <typename Function>
  __device__ void store_gated(const float (&sums)[N / 2]) const {
    const auto result = [&](int i) {
      return gated<Function>(widen(narrow(sums[i])), widen(narrow(sums[N / 4 + i])));
    };
    for_each<N / 2>([&](int i, int at) {
      ((unsigned*)output)[at] = narrow_pair(result(2 * i), result(2 * i + 1));
    });
  }

  __device__ void store(const float (&sums)[N / 2]) const {
    if (ending == SILU) return store_gated<Silu>(sums);
    if (ending == GELU_TANH) return store_gated<GeluTanh>(sums);
    for_each<N>([&](int i, int at) {
      const float x = sums[2 * i], y = sums[2 * i + 1];
      if (ending == NARROW) {
        ((unsigned*)output)[at] = narrow_pair(x, y);
      } else if (ending == WIDE) {
        ((float2*)output)[at] = make_float2(x, y);
      } else {  // rounded twice, as the library does
        ((float2*)output)[at] = make_float2(before[i].x + __fmul_rn(scale, x), before[i].y + __fmul_rn(scale, y));
      }
    });
  }
};
