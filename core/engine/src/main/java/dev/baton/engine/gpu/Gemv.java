package dev.baton.engine.gpu;

import dev.baton.device.Grid;
import dev.baton.device.Kernel;
import dev.baton.device.Multiplier;
import dev.baton.device.Precision;
import dev.baton.device.Product;
import dev.baton.device.Stream;

/**
 * Takes the products of one row by a small matrix, and leaves the others to the library, which
 * reads such a matrix at about half of the card's bandwidth. It owns neither of the two.
 */
record Gemv(Kernel kernel, Multiplier library) implements Multiplier {
  /** What a group makes. */
  static final int OUTPUTS = 4;

  /** What a warp takes. */
  static final int TERMS = 512;

  private static final int WARP = 32;
  private static final int PIECE = 8;

  /** About what an H100's registers hold, so that all of it can be in flight at once. */
  private static final long MAX_BYTES = 22L << 20;

  @Override
  public void multiply(Stream stream, Product product, long input, long weights, long output) {
    if (takes(product)) {
      launch(stream, product, 1, false, input, weights, output);
    } else {
      library.multiply(stream, product, input, weights, output);
    }
  }

  @Override
  public void accumulate(
      Stream stream, Product product, float scale, long input, long weights, long output) {
    if (takes(product) && product.result() == Precision.F32) {
      launch(stream, product, scale, true, input, weights, output);
    } else {
      library.accumulate(stream, product, scale, input, weights, output);
    }
  }

  @Override
  public void close() {}

  private static boolean takes(Product product) {
    return product.rows() == 1
        && product.inputs() % PIECE == 0
        && product.inputs() <= WARP * TERMS
        && product.outputs() % OUTPUTS == 0
        && (long) product.inputs() * product.outputs() * Short.BYTES <= MAX_BYTES;
  }

  private void launch(
      Stream stream,
      Product product,
      float scale,
      boolean adds,
      long input,
      long weights,
      long output) {
    Grid grid =
        new Grid(product.outputs() / OUTPUTS, 1, Math.ceilDiv(product.inputs(), TERMS) * WARP);
    int wide = product.result() == Precision.F32 ? 1 : 0;
    kernel.launch(
        stream, grid, input, weights, product.inputs(), scale, wide, adds ? 1 : 0, output);
  }
}
