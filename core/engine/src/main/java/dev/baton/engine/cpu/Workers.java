package dev.baton.engine.cpu;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the steps of a pass on the caller, which is worker 0, and on threads of its own. Tasks go to
 * whoever comes first, so a thread that is asleep or has no core is not waited for.
 */
final class Workers implements AutoCloseable {
  /** Longer than the gap between two steps, which is far shorter than a wake-up. */
  private static final long SPIN_NANOS = Duration.ofNanos(100_000).toNanos();

  interface Task {
    void run(int index, int worker);
  }

  private final List<Thread> threads;
  private final AtomicInteger sleepers = new AtomicInteger();
  private volatile Step current = new Step(0, (_, _) -> {});
  private volatile boolean closed;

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
    Step step = new Step(tasks, task);
    if (tasks > 1) {
      current = step;
      if (sleepers.get() > 0) {
        threads.forEach(LockSupport::unpark);
      }
    }
    step.help(0);
    step.await();
  }

  private void serve(int worker) {
    while (!closed) {
      Step step = current;
      step.help(worker);
      long start = System.nanoTime();
      while (current == step && System.nanoTime() - start < SPIN_NANOS) {
        Thread.onSpinWait();
      }
      if (current == step) {
        sleepers.incrementAndGet();
        while (current == step && !closed) {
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

  private static final class Step {
    private final int tasks;
    private final Task task;
    private final AtomicInteger claimed = new AtomicInteger();
    private final Semaphore ended = new Semaphore(0);
    private volatile @Nullable Throwable failure;

    Step(int tasks, Task task) {
      this.tasks = tasks;
      this.task = task;
    }

    void help(int worker) {
      int ran = 0;
      for (int index; (index = claimed.getAndIncrement()) < tasks; ran++) {
        try {
          task.run(index, worker);
        } catch (RuntimeException | Error e) {
          failure = e;
        }
      }
      ended.release(ran);
    }

    /** Sleeps after a moment, since the thread with the last task may need this very core. */
    void await() {
      long start = System.nanoTime();
      while (ended.availablePermits() < tasks && System.nanoTime() - start < SPIN_NANOS) {
        Thread.onSpinWait();
      }
      ended.acquireUninterruptibly(tasks);
      if (failure != null) {
        throw new IllegalStateException("a step of the forward pass failed", failure);
      }
    }
  }
}
