package dev.baton.routing;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** The router's one lock, and its clock. Callers' code runs only after the lock is released. */
final class Monitor {
  private final LongSupplier nanoClock;
  private final List<Runnable> deferred = new ArrayList<>();

  Monitor(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
  }

  long now() {
    return nanoClock.getAsLong();
  }

  /** It is not reentrant. */
  <T> T call(Supplier<T> action) {
    T result;
    List<Runnable> due;
    synchronized (this) {
      result = action.get();
      due = List.copyOf(deferred);
      deferred.clear();
    }
    due.forEach(Runnable::run);
    return result;
  }

  void run(Runnable action) {
    call(() -> {
      action.run();
      return true;
    });
  }

  /** For use under the lock. */
  <T> void completeLater(CompletableFuture<T> future, T value) {
    later(() -> future.complete(value));
  }

  /** For use under the lock. */
  void later(Runnable action) {
    deferred.add(action);
  }
}
