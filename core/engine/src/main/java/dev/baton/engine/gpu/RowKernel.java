package dev.baton.engine.gpu;

import dev.baton.device.Grid;
import dev.baton.device.Kernel;
import dev.baton.device.Stream;

/**
 * A kernel whose grid's x is the row, and which overlaps the one before it only for few rows. It
 * then shares a multiprocessor that a product has left with little L1 cache, and streams slower.
 */
record RowKernel(Kernel ofFew, Kernel ofMany) implements Kernel {
  /** About as many groups of {@link RowKernels#NORM_THREADS} as a large card holds at once. */
  static final int MANY_ROWS = 512;

  RowKernel(Kernel kernel) {
    this(kernel.overlapping(), kernel);
  }

  @Override
  public void launch(Stream stream, Grid grid, Object... arguments) {
    (grid.x() < MANY_ROWS ? ofFew : ofMany).launch(stream, grid, arguments);
  }
}
