// Hopper's copy engine (TMA), which brings a box of a matrix into shared memory.

constexpr int BOX_ROWS = 128, STEP = 64;

// Describes a matrix to the engine. It is made on the device, so the host gives plain addresses.
struct alignas(128) TensorMap {
  unsigned words[WARP];

  // A warp drafts it in shared memory, and publishes it here for its own group.
  __device__ void make(TensorMap& draft, const half_t* matrix, int rows, int columns) {
    const unsigned at = shared_address(&draft);
    draft.words[threadIdx.x % WARP] = 0;
    __syncwarp();
    // NVRTC before 12.5 takes the stride in units of 16 bytes.
    const long long stride = 2LL * columns / (__CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1205 ? 16 : 1);
#define SET(field, bits, values) "tensormap.replace.tile." #field ".shared::cta.b1024.b" #bits " [%0], " values ";"
    if (threadIdx.x % WARP == 0) {
      asm volatile(SET(global_address, 64, "%1") SET(rank, 32, "1")
                   SET(box_dim, 32, "0, %5") SET(box_dim, 32, "1, %6")
                   SET(global_dim, 32, "0, %2") SET(global_dim, 32, "1, %3") SET(global_stride, 64, "0, %4")
                   SET(element_stride, 32, "0, 1") SET(element_stride, 32, "1, 1")
                   SET(elemtype, 32, "1") SET(interleave_layout, 32, "0")  // 16 bits, in plain rows
                   SET(swizzle_mode, 32, "3") SET(fill_mode, 32, "0")      // permuted as wgmma.cu reads them
                   ::"r"(at), "l"(matrix), "r"(columns), "r"(rows), "l"(stride), "n"(STEP), "n"(BOX_ROWS)
                   : "memory");
    }
#undef SET
    __syncwarp();
    asm volatile(
        "tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%0], [%1], 128;"
        "fence.proxy.tensormap::generic.acquire.gpu [%0], 128;" ::"l"(this), "r"(at)
        : "memory");
  }

  // Arrives at the barrier, whose phase then also waits for the box. What is read only `once` is the
  // first to leave the L2 cache.
  __device__ void start_copy(half_t* target, int row, int column, bool once, Barrier& barrier) const {
    constexpr unsigned long long EVICT_FIRST = 0x12f0ull << 48, EVICT_NORMAL = 0x1000ull << 48;
    asm volatile(
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%4], %5;"
        "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.L2::cache_hint"
        "  [%0], [%1, {%2, %3}], [%4], %6;"
        ::"r"(shared_address(target)), "l"(this), "r"(column), "r"(row), "r"(shared_address(&barrier)),
        "n"(BOX_ROWS * STEP * 2), "l"(once ? EVICT_FIRST : EVICT_NORMAL)
        : "memory");
  }
};
