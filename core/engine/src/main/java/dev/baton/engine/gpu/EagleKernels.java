package dev.baton.engine.gpu;

import dev.baton.device.Grid;
import dev.baton.device.Kernel;
import dev.baton.device.Program;
import dev.baton.device.Stream;
import java.util.List;

/** Queues the kernels of eagle.cu. As a tap, it collects the three states that the head reads. */
final class EagleKernels implements ResidualTap {
  private static final int THREADS = 256;

  private final List<Integer> taps;
  private final EagleLayout layout;
  private final Kernel tap;
  private final Kernel move;

  EagleKernels(Program program, List<Integer> taps, EagleLayout layout) {
    this.taps = taps;
    this.layout = layout;
    tap = program.kernel("tap_residual");
    move = program.kernel("move_features");
  }

  @Override
  public void before(int layer, Stream stream, long residual, int rows) {
    int third = taps.indexOf(layer);
    if (third >= 0) {
      int width = layout.fuse().inputs() / taps.size();
      tap.launch(stream, grid(rows), residual, width, third, layout.states().address());
    }
  }

  void move(Stream stream, long moves, int count) {
    move.launch(stream, grid(count), moves);
  }

  private static Grid grid(int rows) {
    return new Grid(rows, 1, THREADS);
  }
}
