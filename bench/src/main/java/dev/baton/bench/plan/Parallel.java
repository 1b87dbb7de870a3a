package dev.baton.bench.plan;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Runs independent simulations on as many cores as the heap allows. */
public final class Parallel {
  /** Enough for eight nodes with the pools of large GPUs, full of long prompts. */
  private static final long HEAP_BYTES_EACH = 256 << 20;

  private Parallel() {}

  /** The results are in the order of the items. */
  public static <T, R> List<R> map(List<T> items, Function<T, R> work) {
    Runtime runtime = Runtime.getRuntime();
    int threads =
        Math.clamp(runtime.maxMemory() / HEAP_BYTES_EACH, 1, runtime.availableProcessors());
    try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
      List<CompletableFuture<R>> results =
          items.stream()
              .map(item -> CompletableFuture.supplyAsync(() -> work.apply(item), pool))
              .toList();
      return results.stream().map(CompletableFuture::join).toList();
    }
  }
}
