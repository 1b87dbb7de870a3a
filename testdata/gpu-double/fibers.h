// Runs a group of threads as fibers on x86-64. A wavefront runs all the way to a barrier before the
// next one starts, and they take turns at going first, so a missing barrier shows.
#include "machine.h"

// Leaves this stack's top in `from` and goes on with another. swapcontext costs two system calls.
extern "C" __attribute__((visibility("hidden"))) void switch_stack(void** from, void* to);
asm(R"(.text
switch_stack:
  .irp register, rbx, rbp, r12, r13, r14, r15; push %\register; .endr
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  .irp register, r15, r14, r13, r12, rbp, rbx; pop %\register; .endr
  ret)");

namespace fibers {

constexpr unsigned MAX_THREADS = 1024;
constexpr unsigned STACK_WORDS = 8192 + 8;  // the 8 spread the stacks over the cache's sets
enum State { READY, AT_EXCHANGE, AT_BARRIER, ENDED };

alignas(16) static void* stacks[MAX_THREADS][STACK_WORDS];
static void *tops[MAX_THREADS], *scheduler;
static State states[MAX_THREADS];
static Mail posted[WAVEFRONT], delivered[WAVEFRONT];
static Machine machine;
static const Entry* kernel;
static const unsigned long* arguments;

static void stop(State state) {
  states[machine.thread.x] = state;
  switch_stack(&tops[machine.thread.x], scheduler);
}

static const Mail* exchange(Mail mine) {
  posted[machine.thread.x % WAVEFRONT] = mine;
  stop(AT_EXCHANGE);
  return delivered;
}

static void start() {
  kernel->run(&machine, arguments);
  stop(ENDED);
}

// Returns whether any of its lanes waits at a barrier.
static bool run_wavefront(unsigned first) {
  const unsigned end = std::min(first + WAVEFRONT, machine.threads.x);
  bool waits = false;
  for (bool exchanging = true, again = false; exchanging; again = true) {
    exchanging = false;
    memset(posted, 0xff, sizeof posted);
    for (unsigned thread = first; thread < end; thread++) {
      if (states[thread] == ENDED || (again && states[thread] == AT_BARRIER)) continue;
      machine.thread.x = thread;
      switch_stack(&scheduler, tops[thread]);
      exchanging |= states[thread] == AT_EXCHANGE;
      waits |= states[thread] == AT_BARRIER;
    }
    memcpy(delivered, posted, sizeof posted);
  }
  return waits;
}

static void run_group() {
  for (unsigned thread = 0; thread < machine.threads.x; thread++) {
    stacks[thread][STACK_WORDS - 2] = (void*)start;  // returned to after six registers are popped
    tops[thread] = &stacks[thread][STACK_WORDS - 8];
    states[thread] = READY;
  }
  const unsigned wavefronts = (machine.threads.x + WAVEFRONT - 1) / WAVEFRONT;
  const bool backwards = (machine.group.x + machine.group.y) % 2;
  for (bool waits = true; waits;) {
    waits = false;
    for (unsigned i = 0; i < wavefronts; i++) {
      waits |= run_wavefront((backwards ? wavefronts - 1 - i : i) * WAVEFRONT);
    }
  }
}

static void run(const Entry* entry, const unsigned long* values, Index groups, unsigned threads) {
  kernel = entry, arguments = values;
  machine = {{}, {}, {threads, 1}, groups, [] { stop(AT_BARRIER); }, exchange};
  for (machine.group.y = 0; machine.group.y < groups.y; machine.group.y++) {
    for (machine.group.x = 0; machine.group.x < groups.x; machine.group.x++) run_group();
  }
}

}  // namespace fibers
