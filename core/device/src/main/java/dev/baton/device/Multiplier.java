package dev.baton.device;

import java.util.function.Supplier;

/**
 * Matrix products. It has one workspace, so one thread and one stream use it at a time. Addresses
 * are multiples of {@link #ALIGNMENT}.
 */
public interface Multiplier extends AutoCloseable {
  int ALIGNMENT = 256;

  /** Queues a product that replaces the output. */
  void multiply(Stream stream, Product product, long input, long weights, long output);

  /** Queues a product that is added to the output, times {@code scale}. */
  void accumulate(
      Stream stream, Product product, float scale, long input, long weights, long output);

  /**
   * Every product takes the algorithm that suits many rows, unless this has found a better one for
   * its number of rows or a greater one. It calls {@code outcome} with each of the two in use, and
   * keeps the one that the library prefers for this size if the outcomes are equal.
   *
   * @return false if they differ, or have differed before; true if the library offers no choice
   */
  default boolean specialize(Product product, Supplier<?> outcome) {
    return true;
  }

  @Override
  void close();
}
