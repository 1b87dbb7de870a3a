package dev.baton.router.dispatch;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Runs tasks one at a time and in order, on whichever caller's thread finds it idle. So a token
 * stays on the thread that has read it, and no caller ever waits for a lock.
 */
final class SerialExecutor implements Executor {
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final AtomicInteger unfinished = new AtomicInteger();
  private final Consumer<Throwable> onError;

  SerialExecutor(Consumer<Throwable> onError) {
    this.onError = onError;
  }

  @Override
  public void execute(Runnable task) {
    tasks.add(task);
    if (unfinished.getAndIncrement() > 0) {
      return;
    }
    do {
      try {
        tasks.remove().run();
      } catch (RuntimeException | Error e) {
        onError.accept(e);
      }
    } while (unfinished.decrementAndGet() > 0);
  }
}
