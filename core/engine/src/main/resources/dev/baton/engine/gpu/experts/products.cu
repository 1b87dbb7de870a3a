// The experts' products for any number of rows. A group takes a tile, blockIdx.x / PANELS, by a
// panel of 128 rows of its expert's matrix. Each warp has 32 of them: 16 gates and their 16 ups, or
// 32 of the down projection. Sums are laid out as for `multiply_add`, with or without tensor cores.

constexpr int STEP = 64, PANEL_ROWS = 128;
static_assert(TILE_PAIRS == 64 && PRODUCT_THREADS == PANEL_ROWS, "four warps of 64 by 32");

// The pieces of a row are permuted by its number, so that a column's are in different banks.
template <int ROWS>
struct Terms {
  uint4 pieces[ROWS][STEP / PIECE];
  __device__ half_t* at(int row, int piece) { return (half_t*)&pieces[row][piece ^ row % 8]; }
};

struct Step {
  Terms<TILE_PAIRS> inputs;
  Terms<PANEL_ROWS> weights;

  __device__ void add_to(float (&sums)[4][4][4], int pairs) {
    const int lane = threadIdx.x % WARP, first = threadIdx.x - lane;
#if TUNED
#pragma unroll
    for (int piece = 0; piece < STEP / PIECE; piece += 2) {
      unsigned a[4], b[2][4];
#pragma unroll
      for (int n = 0; n < 2; n++) {
        load_matrices(b[n],
                      weights.at(first + 16 * n + lane / 16 * 8 + lane % 8, piece + lane / 8 % 2));
      }
#pragma unroll
      for (int m = 0; m < 4; m++) {
        if (16 * m >= pairs) break;
        load_matrices(a, inputs.at(16 * m + lane % 16, piece + lane / 16));
#pragma unroll
        for (int n = 0; n < 4; n++) {
          multiply_add(sums[m][n], a, b[n / 2][n % 2 * 2], b[n / 2][n % 2 * 2 + 1]);
        }
      }
    }
#else
#pragma unroll 1
    for (int piece = 0; piece < STEP / PIECE; piece++) {
#pragma unroll
      for (int n = 0; n < 8; n++) {
        const Floats b(load_piece(weights.at(first + n / 2 * 8 + lane % 4 * 2 + n % 2, piece)));
#pragma unroll
        for (int m = 0; m < 8; m++) {
          if (8 * m >= pairs) break;
          b.add_dot(Floats(load_piece(inputs.at(8 * m + lane / 4, piece))),
                    sums[m / 2][n / 2][m % 2 * 2 + n % 2]);
        }
      }
    }
#endif
  }
};

template <typename Product>
__device__ inline void multiply(const half_t* input, const half_t* weights, int stride,
                                const Count* counts, const int* members, int rows, half_t* output) {
  constexpr int DEPTH = Product::DEPTH, WIDTH = Product::WIDTH, OF_WARP = Product::GATED ? 16 : 32;
  constexpr int PANELS = (WIDTH + 4 * OF_WARP - 1) / (4 * OF_WARP);
  __shared__ Step steps[2];
  Tiles& tiles = *(Tiles*)&steps[1];  // which is first written after a barrier
  tiles.set_up(counts);
  if (blockIdx.x / PANELS >= tiles.size()) return;
  const Tile tile = tiles.at(blockIdx.x / PANELS, members, rows);
  const int first_column = blockIdx.x % PANELS * 4 * OF_WARP, line = threadIdx.x / 8,
            piece = threadIdx.x % 8;
  const half_t* matrix = weights + (long long)tile.expert * stride * DEPTH;
  long long sources[4];
#pragma unroll
  for (int i = 0; i < 4; i++) {
    sources[i] = Product::source(tile.members[min(16 * i + line, tile.pairs - 1)]);
  }

  const auto start = [&](int from) {
    Step& step = steps[from / STEP % 2];
    const bool exists = DEPTH % STEP == 0 || from + piece * PIECE < DEPTH;
    const int term = exists ? from + piece * PIECE : 0;
#pragma unroll
    for (int i = 0; i < 8; i++) {
      const int column = min(first_column + (Product::GATED ? i / 2 : i) * 16 + line, WIDTH - 1);
      const int row = column + (Product::GATED ? i % 2 * WIDTH : 0);
      start_copy(step.weights.at(16 * i + line, piece), matrix + row * DEPTH + term, exists);
    }
#pragma unroll
    for (int i = 0; i < 4; i++) {
      if (16 * i < tile.pairs) {
        start_copy(step.inputs.at(16 * i + line, piece), input + sources[i] * DEPTH + term, exists);
      }
    }
  };
  float sums[4][4][4] = {};
  start(0);
#pragma unroll 1
  for (int from = 0; from < DEPTH; from += STEP) {
    await_copies();
    if (from + STEP < DEPTH) start(from + STEP);
    steps[from / STEP % 2].add_to(sums, tile.pairs);
  }

#pragma unroll
  for (int m = 0; m < 8; m++) {
    const int member = 8 * m + threadIdx.x % WARP / 4;
    if (member >= tile.pairs) break;
    half_t* target = output + (long long)tile.members[member] * WIDTH;
#pragma unroll
    for (int n = 0; n < OF_WARP / 8; n++) {
      const int column = first_column + threadIdx.x / WARP * OF_WARP + 8 * n + threadIdx.x % 4 * 2;
      const auto result = [&](int i) {
        const float sum = sums[m / 2][n][m % 2 * 2 + i];
        return Product::GATED ? activate(sum, sums[m / 2][n % 2 + 2][m % 2 * 2 + i]) : sum;
      };
      if (column < WIDTH) *(unsigned*)(target + column) = narrow_pair(result(0), result(1));
    }
  }
}

extern "C" __global__ void __launch_bounds__(PRODUCT_THREADS)
    gate_up(const half_t* input, const half_t* weights, int stride, const Count* counts,
            const int* members, int rows, half_t* activations) {
  multiply<GateUp>(input, weights, stride, counts, members, rows, activations);
}

extern "C" __global__ void __launch_bounds__(PRODUCT_THREADS)
    down(const half_t* activations, const half_t* weights, int stride, const Count* counts,
         const int* members, int rows, half_t* outputs) {
  multiply<Down>(activations, weights, stride, counts, members, rows, outputs);
}
