// How the warps of products_hopper.cu hand work and operands to each other.

constexpr int BOX_ROWS = 128, STEP = PANEL_TERMS;
constexpr int SLOTS = 4, LOAD_THREADS = 3 * WARP, MULTIPLY_WARPS = 2 * WARP_GROUP / WARP;
static_assert(PRODUCT_THREADS == 3 * WARP_GROUP);

// The two boxes are gates and their ups, or the halves of a panel of the down projection.
struct Slot {
  half_t boxes[2][BOX_ROWS * STEP], inputs[TILE_PAIRS * STEP];
};

// A tile by a panel of its expert's matrices.
struct Job {
  enum Kind { GATE_UP, DOWN, STOP } kind;
  int expert, pairs, panel;
  bool alone;
  const int* awaited;  // the tile's count of stored panels, unless its inputs are known to be there
  int members[TILE_PAIRS];  // NONE beyond `pairs`
  Barrier posted, done;
};

// Steps and turns are counted from the kernel's start.
struct Ring {
  Slot slots[SLOTS];
  uint4 staging[MULTIPLY_WARPS][2][WARP];
  Barrier full[SLOTS], empty[SLOTS], nearly_loaded;
  Job jobs[2];
  Tiles tiles;

  __device__ void set_up() {
    if (threadIdx.x >= SLOTS) return;
    full[threadIdx.x].set_up(LOAD_THREADS + 1);
    empty[threadIdx.x].set_up(MULTIPLY_WARPS);
    if (threadIdx.x < 2) {
      jobs[threadIdx.x].posted.set_up(WARP);
      jobs[threadIdx.x].done.set_up(MULTIPLY_WARPS);
    }
    if (threadIdx.x == 0) nearly_loaded.set_up(1);
    show_copies_to_products();
  }

  __device__ Job& await_job(unsigned turn) {
    jobs[turn % 2].posted.await(turn / 2 % 2);
    return jobs[turn % 2];
  }

  __device__ Slot& await_empty(unsigned step) {
    empty[step % SLOTS].await((step / SLOTS + 1) % 2);  // which a new barrier passes
    return slots[step % SLOTS];
  }

  __device__ Slot& await_full(unsigned step) {
    full[step % SLOTS].await(step / SLOTS % 2);
    show_copies_to_products();
    return slots[step % SLOTS];
  }

  __device__ void give_back(unsigned step) {
    if (threadIdx.x % WARP == 0) empty[step % SLOTS].arrive();
  }
};

static_assert(sizeof(Ring) + 1024 <= PRODUCT_SHARED_BYTES, "there is room to align it");

// Counts one of a tile's gated panels as stored, for other groups to see.
__device__ inline void report(int* panels) {
  asm volatile("red.release.gpu.global.add.s32 [%0], 1;" ::"l"(panels) : "memory");
}

__device__ inline bool is_activated(const int* panels) {
  int seen;
  asm volatile("ld.acquire.gpu.global.s32 %0, [%1];" : "=r"(seen) : "l"(panels) : "memory");
  return seen == INTERMEDIATE / BOX_ROWS;
}

// Tells the compiler that all lanes have the same value.
__device__ inline int uniform(int value) { return __shfl_sync(0xffffffffu, value, 0); }
