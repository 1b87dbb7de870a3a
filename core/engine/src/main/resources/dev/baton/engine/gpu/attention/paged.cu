// Copies a tile's steps into shared memory, for the kernels that have no copy engine.

// The padding puts eight consecutive rows in different banks.
constexpr int PITCH = HEAD_DIM + 8;

// One KV head's keys, or its values.
struct PagedHead {
  const half_t* head;
  const int* blocks;
  int from, to;

  __device__ PagedHead(const Tile& tile, const int* tables, const half_t* layer, int kv_head, bool values)
      : head(layer + (values * KV_HEADS + kv_head) * HEAD_STRIDE),
        blocks(tables + tile.table),
        from(tile.key_from),
        to(tile.key_to) {}

  // A thread takes 16 bytes of every 128, in rows that are 16 apart. What lies outside the tile may be
  // gone, or hold NaN, which even a weight of 0 would spread. It becomes zeros.
  __device__ void start_step(half_t* rows, int first_key) const {
    static_assert(ATTENTION_THREADS == 16 * 8);
    const int row = threadIdx.x / 8, column = threadIdx.x % 8 * 8;
#pragma unroll
    for (int run = 0; run < STEP_KEYS; run += RUN) {
      const unsigned key = first_key + run, listed = min(int(key) < from ? from : int(key), to - 1);
      const half_t* source =
          head + blocks[listed / BLOCK_SIZE] * BLOCK_STRIDE + (key % BLOCK_SIZE + row) * HEAD_DIM + column;
      half_t* target = rows + (run + row) * PITCH + column;
#pragma unroll
      for (int i = 0; i < RUN; i += 16) {
        const bool wanted = key + row + i - from < unsigned(to - from);
#pragma unroll
        for (int d = 0; d < HEAD_DIM; d += 64) {
          if (HEAD_DIM % 64 != 0 && d + column >= HEAD_DIM) break;
          start_copy(target + i * PITCH + d, source + i * HEAD_DIM + d, wanted);
        }
      }
    }
  }
};
