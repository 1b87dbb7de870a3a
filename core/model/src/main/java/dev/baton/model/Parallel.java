package dev.baton.model;

import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads on all cores. A bare parallel stream throws while its other tasks still run, and the memory
 * that they fill could then not be freed.
 */
final class Parallel {
  private Parallel() {}

  /** Throws the first failure, once no task runs. */
  static <T> void forEach(List<T> items, Consumer<T> task) {
    AtomicReference<@Nullable RuntimeException> first = new AtomicReference<>();
    items.parallelStream()
        .filter(_ -> first.get() == null)
        .forEach(item -> {
          try {
            task.accept(item);
          } catch (RuntimeException e) {
            first.compareAndSet(null, e);
          }
        });
    RuntimeException failure = first.get();
    if (failure != null) {
      throw failure;
    }
  }
}
