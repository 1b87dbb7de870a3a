package dev.baton.router.intake;

import dev.baton.router.error.ApiException;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/** Runs one lane's work. Light work overtakes heavy work, for a while that grows with the gap. */
final class LaneThreads implements AutoCloseable {
  /** Some tens of times what a unit of weight takes: a second for the heaviest short request. */
  private static final long YIELD_NANOS_PER_WEIGHT = 30_000;

  private final ThreadPoolExecutor threads;
  private final int maxWaiting;

  LaneThreads(Lane lane) {
    String name = "intake-" + lane.name().toLowerCase(Locale.ROOT) + "-";
    maxWaiting = lane.maxWaiting();
    threads =
        new ThreadPoolExecutor(
            lane.threads(),
            lane.threads(),
            0,
            TimeUnit.SECONDS,
            new PriorityBlockingQueue<>(),
            Thread.ofPlatform().name(name, 0).daemon().factory());
  }

  /** Cancelling it takes the work out of the queue, or interrupts it. */
  <T> Mono<T> run(long weight, Callable<T> work) {
    return Mono.create(sink -> {
      if (threads.getQueue().size() >= maxWaiting) {
        sink.error(ApiException.busy("too many requests like this one wait to be prepared"));
        return;
      }
      Task<T> task = new Task<>(work, sink, System.nanoTime() + weight * YIELD_NANOS_PER_WEIGHT);
      threads.execute(task);
      sink.onCancel(() -> {
        if (task.cancel(true)) {
          threads.remove(task);
        }
      });
    });
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  private static final class Task<T> extends FutureTask<T> implements Comparable<Task<?>> {
    private final MonoSink<T> sink;
    private final long dueNanos;

    Task(Callable<T> work, MonoSink<T> sink, long dueNanos) {
      super(work);
      this.sink = sink;
      this.dueNanos = dueNanos;
    }

    /** What follows runs from here, where a cancellation can no longer interrupt it. */
    @Override
    protected void done() {
      switch (state()) {
        case SUCCESS -> sink.success(resultNow());
        case FAILED -> sink.error(exceptionNow());
        case CANCELLED, RUNNING -> {}
      }
    }

    @Override
    public int compareTo(Task<?> other) {
      return Long.signum(dueNanos - other.dueNanos);
    }
  }
}
