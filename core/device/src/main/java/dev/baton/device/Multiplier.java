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
   * Chooses the algorithm for products of so many rows, and for smaller ones down to the next size
   * that was chosen for. Until then they take the general one, which suits many rows. It tries the
   * library's preference for this size, and then the algorithm of the next larger size. Either is
   * kept only if {@code outcome} is the same with it in use as with the general one.
   *
   * @return false if the library's preference is refused; true if the library offers no choice
   */
  default boolean specialize(Product product, Supplier<?> outcome) {
    return true;
  }

  @Override
  void close();
}
