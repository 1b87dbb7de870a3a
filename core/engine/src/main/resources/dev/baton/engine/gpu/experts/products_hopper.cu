// Both of the experts' products on Hopper, in one launch of a group for each multiprocessor. In a
// group one warp draws tickets for jobs, three load their operands, and two warp groups multiply.
//
// A down job waits for its tile's activations. Their tickets are earlier, and so are held by groups
// that run: there is no deadlock, however few of the groups the card has room for.

// All gated jobs come before the down ones, which are shorter and so fill the gaps at the end.
struct Ticket {
  Job::Kind kind;
  int tile, panel;

  __device__ static Ticket of(int number, int tiles) {
    constexpr int GATED = Panel<GateUp>::PER_TILE, DOWN = Panel<Down>::PER_TILE;
    const int later = number - tiles * GATED;
    if (later < 0) return {Job::GATE_UP, number / GATED, number % GATED};
    return {later < tiles * DOWN ? Job::DOWN : Job::STOP, later / DOWN, later % DOWN};
  }
};

// A ticket is drawn only just before it is needed, so that the groups finish together.
__device__ inline void schedule(Ring& ring, int first_number, const int* members, int rows,
                                int* progress) {
  const int lane = threadIdx.x;
  int* to_report = nullptr;
#pragma unroll 1
  for (unsigned turn = 0;; turn++) {
    if (turn > 0) ring.nearly_loaded.await((turn - 1) % 2);
    const int number = uniform(turn > 0 && lane == 0 ? atomicAdd(progress, 1) : first_number);
    const Ticket ticket = Ticket::of(number, ring.tiles.size());
    int* panels = progress + 1 + ticket.tile;
    Job& job = ring.jobs[turn % 2];
    if (ticket.kind != Job::STOP) {
      const Tile tile = ring.tiles.at(ticket.tile, members, rows);
#pragma unroll
      for (int i = lane; i < TILE_PAIRS; i += WARP) {
        job.members[i] = i < tile.pairs ? tile.members[i] : NONE;
      }
      if (lane == 0) {
        job.expert = tile.expert, job.pairs = tile.pairs, job.alone = tile.alone,
        job.panel = ticket.panel;
        job.awaited = ticket.kind == Job::DOWN && !is_activated(panels) ? panels : nullptr;
      }
    }
    if (lane == 0) job.kind = ticket.kind;
    job.posted.arrive();

    if (turn > 0) ring.jobs[(turn - 1) % 2].done.await((turn - 1) / 2 % 2);
    if (to_report && lane == 0) report(to_report);
    if (ticket.kind == Job::STOP) return;
    to_report = ticket.kind == Job::GATE_UP ? panels : nullptr;
  }
}

template <typename OfGateUp, typename OfDown>
__device__ inline void for_each_job(Ring& ring, OfGateUp of_gate_up, OfDown of_down) {
#pragma unroll 1
  for (unsigned turn = 0, step = 0;; turn++) {
    Job& job = ring.await_job(turn);
    const int kind = uniform(job.kind);
    if (kind == Job::STOP) return;
    kind == Job::GATE_UP ? of_gate_up({ring, job, step}) : of_down({ring, job, step});
    step += kind == Job::GATE_UP ? Panel<GateUp>::STEPS : Panel<Down>::STEPS;
  }
}

// `progress` is the next ticket, and then how many of each tile's gated panels are stored.
extern "C" __global__ void __launch_bounds__(PRODUCT_THREADS, 1)
    gate_up_down(const half_t* input, const __grid_constant__ PanelMap gate_up, int gate_up_stride,
                 const __grid_constant__ PanelMap down, int down_stride, const Count* counts,
                 const int* members, int rows, int* progress, half_t* activations, half_t* outputs) {
  extern __shared__ char unaligned[];
  Ring& ring = *(Ring*)(unaligned + -shared_address(unaligned) % 1024);
  ring.set_up();
  if (threadIdx.x == WARP) gate_up.prefetch_self(), down.prefetch_self();
  await_earlier();
  let_next_start();
  const int first_number = threadIdx.x == 0 ? atomicAdd(progress, 1) : 0;
  ring.tiles.set_up(counts);

  const int warp = uniform(threadIdx.x / WARP);
  if (warp < WARP_GROUP / WARP) {
    lower_registers<56>();  // of 168, which each thread starts with
    if (warp == 0) return schedule(ring, first_number, members, rows, progress);
    for_each_job(
        ring, [&](Panel<GateUp> it) { it.load(input, gate_up, gate_up_stride); },
        [&](Panel<Down> it) { it.load(activations, down, down_stride); });
    await_own_copies();
  } else {
    raise_registers<224>();
    for_each_job(
        ring, [&](Panel<GateUp> it) { it.multiply<16>(uniform(it.job.pairs), activations); },
        [&](Panel<Down> it) { it.multiply<16>(uniform(it.job.pairs), outputs); });
  }
}
