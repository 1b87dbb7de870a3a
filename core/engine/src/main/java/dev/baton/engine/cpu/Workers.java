package dev.baton.engine.cpu;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the steps of a pass on the caller, which is worker 0, and on threads of its own. Tasks go to
 * whoever comes first, so a thread that is asleep or has no core is not waited for. A step
 * allocates nothing, if its task was made beforehand.
 */
final class Workers implements AutoCloseable {
  /** Longer than the gap between two steps, which is far shorter than a wake-up. */
  private static final long SPIN_NANOS = Duration.ofNanos(100_000).toNanos();

  /** Into how many runs a worker's share of the remaining tasks is cut. */
  private static final int RUNS_PER_WORKER = 3;

  interface Task {
    void run(int index, int worker);
  }

  private final List<Thread> threads;
  private final AtomicInteger sleepers = new AtomicInteger();
  private volatile boolean closed;

  // The current step. Whoever has claimed a task may read it, since it lasts until that has ended.
  private Task task = (_, _) -> {};
  private int tasks;
  private final AtomicInteger unclaimed = new AtomicInteger();
  private final AtomicInteger unfinished = new AtomicInteger();
  private volatile @Nullable Thread sleepingCaller;
  private volatile @Nullable Throwable failure;

  Workers(int count) {
    threads =
        IntStream.range(1, count)
            .mapToObj(worker ->
                Thread.ofPlatform()
                    .name("baton-cpu-" + worker)
                    .daemon()
                    .unstarted(() -> serve(worker)))
            .toList();
    threads.forEach(Thread::start);
  }

  int count() {
    return threads.size() + 1;
  }

  /** Returns, or throws what a task threw, once all tasks have ended. */
  void run(int tasks, Task task) {
    if (tasks == 1) {
      attempt(task, 0, 0);
    } else {
      share(tasks, task);
    }
    Throwable thrown = failure;
    if (thrown != null) {
      failure = null;
      throw new IllegalStateException("a step of the forward pass failed", thrown);
    }
  }

  private void share(int tasks, Task task) {
    this.task = task;
    this.tasks = tasks;
    unfinished.set(tasks);
    unclaimed.set(tasks);
    for (int i = 0; sleepers.get() > 0 && i < threads.size(); i++) {
      LockSupport.unpark(threads.get(i));
    }
    help(0);
    awaitOthers();
  }

  /** Neighbouring tasks often share cache lines, so it claims runs of them, ever shorter. */
  private void help(int worker) {
    int ran = 0;
    for (int left; (left = unclaimed.get()) > 0; ) {
      int claim = Math.ceilDiv(left, RUNS_PER_WORKER * count());
      if (unclaimed.compareAndSet(left, left - claim)) {
        for (int i = 0; i < claim; i++) {
          attempt(task, tasks - left + i, worker);
        }
        ran += claim;
      }
    }
    if (ran > 0 && unfinished.addAndGet(-ran) == 0) {
      LockSupport.unpark(sleepingCaller);
    }
  }

  private void attempt(Task task, int index, int worker) {
    try {
      task.run(index, worker);
    } catch (RuntimeException | Error e) {
      failure = e;
    }
  }

  /** Sleeps after a moment, since the thread with the last task may need this very core. */
  private void awaitOthers() {
    long start = System.nanoTime();
    while (unfinished.get() > 0 && System.nanoTime() - start < SPIN_NANOS) {
      Thread.onSpinWait();
    }
    if (unfinished.get() > 0) {
      boolean interrupted = false;
      sleepingCaller = Thread.currentThread();
      while (unfinished.get() > 0) {
        LockSupport.park(this);
        interrupted |= Thread.interrupted();
      }
      sleepingCaller = null;
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void serve(int worker) {
    while (!closed) {
      help(worker);
      long start = System.nanoTime();
      while (unclaimed.get() == 0 && System.nanoTime() - start < SPIN_NANOS) {
        Thread.onSpinWait();
      }
      if (unclaimed.get() == 0) {
        sleepers.incrementAndGet();
        if (unclaimed.get() == 0 && !closed) {
          LockSupport.park(this);
        }
        sleepers.decrementAndGet();
      }
    }
  }

  @Override
  public void close() {
    closed = true;
    threads.forEach(LockSupport::unpark);
  }
}
