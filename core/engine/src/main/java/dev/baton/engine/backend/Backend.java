package dev.baton.engine.backend;

import java.util.List;
import java.util.Optional;

/** A model and its KV pool. One thread at a time uses it. */
public interface Backend extends AutoCloseable {
  KvLayout layout();

  /**
   * The pool's memory. A whole block is its parts in the regions of its group, in order, and it has
   * the same bytes wherever the regions end.
   */
  List<KvRegion> regions();

  /**
   * Starts one forward pass. The batch stays as it is until its logits have been sampled.
   *
   * <p>Positions of a block that its sequence has not yet written may hold any bits, NaN included,
   * and never affect a result.
   *
   * <p>A sequence may have several slices, in order: each sees the KV of those before it.
   */
  PendingLogits forward(List<Slice> batch);

  /** A whole pass with no rules, and its picks. */
  default int[] run(List<Slice> batch) {
    return forward(batch).sample(List.of()).await().tokens();
  }

  /**
   * Copies the logits that pick {@code row} of the last pass was drawn from, one for each token id.
   * It is for checks of a model: serving reads none. No pass may be under way.
   */
  void readLogits(int row, float[] target);

  /** Does now what would hold up the first pass of each size. It leaves the pool as it is. */
  default void warmUp() {}

  /** Empty unless passes run on a device while the calling thread is free. */
  default Optional<AsyncBackend> async() {
    return Optional.empty();
  }

  /** Whether slower kernels stand in for tuned ones that failed. Any thread may ask. */
  default boolean kernelFallback() {
    return false;
  }

  @Override
  void close();
}
