package dev.baton.device.gpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.baton.device.Multiplier;
import dev.baton.device.Precision;
import dev.baton.device.Product;
import dev.baton.device.Stream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Products through a BLAS. Its matrices are column-major, so a row-major {@code input *
 * transpose(weights)} is its {@code transpose(weights) * input} on the same bytes.
 */
abstract class ColumnMajorMultiplier implements Multiplier {
  private static final MemorySegment ONE = Arena.global().allocateFrom(JAVA_FLOAT, 1f);
  private static final MemorySegment ZERO = Arena.global().allocateFrom(JAVA_FLOAT, 0f);

  final GpuDevice device;

  /** The float that scales the product. The libraries read it before they return. */
  final MemorySegment alpha = Arena.ofAuto().allocate(JAVA_FLOAT);

  ColumnMajorMultiplier(GpuDevice device) {
    this.device = device;
  }

  /** The cudaDataType_t or hipDataType. */
  static int type(Precision precision) {
    return switch (precision) {
      case F32 -> 0;
      case F16 -> 2;
      case BF16 -> 14;
    };
  }

  @Override
  public final void multiply(
      Stream stream, Product product, long input, long weights, long output) {
    run(stream, product, 1, input, weights, output, ZERO);
  }

  @Override
  public final void accumulate(
      Stream stream, Product product, float scale, long input, long weights, long output) {
    run(stream, product, scale, input, weights, output, ONE);
  }

  /**
   * The device is current. {@code beta} points to the float that scales the output's old values.
   */
  abstract void queue(
      long stream, Product product, long input, long weights, long output, MemorySegment beta);

  private void run(
      Stream stream,
      Product product,
      float scale,
      long input,
      long weights,
      long output,
      MemorySegment beta) {
    if ((input | weights | output) % ALIGNMENT != 0) {
      throw new IllegalArgumentException("a matrix is not aligned to " + ALIGNMENT + " bytes");
    }
    alpha.set(JAVA_FLOAT, 0, scale);
    device.makeCurrent();
    queue(device.handleOf(stream), product, input, weights, output, beta);
  }
}
