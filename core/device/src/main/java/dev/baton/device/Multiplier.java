package dev.baton.device;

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

  @Override
  void close();
}
