// A matrix as Hopper's copy engine (TMA) reads it: in panels of 64 terms, whose rows are permuted as
// products want them. PanelMap.java describes it, with the size of the box that one copy brings.

constexpr int PANEL_TERMS = 64, PANEL_ROW_BYTES = 2 * PANEL_TERMS;

// Its coordinates are term, row, part and panel. A box has every part, and zeros beyond the matrix.
struct alignas(64) PanelMap {
  char opaque[128];

  __device__ void prefetch_self() const { asm volatile("prefetch.tensormap [%0];" ::"l"(this)); }

  // The barrier must expect its bytes. What is read only `once` is the first to leave the L2 cache.
  __device__ void start_copy(unsigned target, int row, int panel, bool once, Barrier& barrier) const {
    constexpr unsigned long long EVICT_FIRST = 0x12f0ull << 48, EVICT_NORMAL = 0x1000ull << 48;
    asm volatile(
        "cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes.L2::cache_hint"
        "  [%0], [%1, {0, %2, 0, %3}], [%4], %5;"
        ::"r"(target), "l"(this), "r"(row), "r"(panel), "r"(shared_address(&barrier)),
        "l"(once ? EVICT_FIRST : EVICT_NORMAL)
        : "memory");
  }
};
