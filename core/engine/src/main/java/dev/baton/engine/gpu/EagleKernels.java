package dev.baton.engine.gpu;

import dev.baton.device.Grid;
import dev.baton.device.Kernel;
import dev.baton.device.Program;
import dev.baton.device.Stream;
import dev.baton.engine.gpu.Slab.Span;
import dev.baton.model.HeadConfig;

/** Queues the kernels of eagle.cu. As a tap, it collects the three states that the head reads. */
final class EagleKernels implements ResidualTap {
  private static final int THREADS = 256;

  private final HeadConfig config;
  private final EagleLayout layout;
  private final Span embedding;
  private final Kernel tap;
  private final Kernel move;
  private final Kernel pair;

  EagleKernels(Program program, HeadConfig config, EagleLayout layout, Span embedding) {
    this.config = config;
    this.layout = layout;
    this.embedding = embedding;
    tap = program.kernel("tap_residual");
    move = program.kernel("move_features");
    pair = program.kernel("pair_up");
  }

  @Override
  public void before(int layer, Stream stream, long residual, int rows) {
    int third = config.taps().indexOf(layer);
    if (third >= 0) {
      int width = layout.fuse().inputs() / config.taps().size();
      tap.launch(stream, grid(rows), residual, width, third, layout.states().address());
    }
  }

  void move(Stream stream, long moves, int count) {
    move.launch(stream, grid(count), moves);
  }

  /** Each entry's feature is its row of the head's residual stream. */
  void pair(Stream stream, Batch entries) {
    pair.launch(
        stream,
        grid(entries.rows()),
        entries.tokens().address(),
        embedding.address(),
        layout.scratch().residual().address(),
        layout.weights().layers().getFirst().attentionNorm().address(),
        layout.featureNorm().address(),
        layout.weights().normEpsilon(),
        config.normBeforeResidual() ? 1 : 0,
        layout.pairs().address());
  }

  private static Grid grid(int rows) {
    return new Grid(rows, 1, THREADS);
  }
}
