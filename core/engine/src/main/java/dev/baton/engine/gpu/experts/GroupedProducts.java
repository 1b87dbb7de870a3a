package dev.baton.engine.gpu.experts;

import dev.baton.device.Grid;
import dev.baton.device.Kernel;
import dev.baton.device.Stream;

/** Makes each pair's output from the lists that routing has left in the scratch. */
sealed interface GroupedProducts {
  void queue(Stream stream, ExpertCall call);

  /**
   * The kernels of products.cu. Each panel has a group for the most tiles that any routing makes.
   */
  record Separate(Kernel gateUp, Kernel down, ExpertShape shape, Tuning tuning)
      implements GroupedProducts {
    private static final int PANEL_ROWS = 128;

    @Override
    public void queue(Stream stream, ExpertCall call) {
      int rows = call.rows();
      ExpertScratch scratch = call.scratch();
      gateUp.launch(
          stream,
          grid(rows, 2 * shape.intermediate()),
          call.input(),
          call.weights().gateUp(),
          call.gateUpStride(),
          scratch.counts(),
          scratch.members(),
          rows,
          scratch.activations());
      down.launch(
          stream,
          grid(rows, shape.hidden()),
          scratch.activations(),
          call.weights().down(),
          call.downStride(),
          scratch.counts(),
          scratch.members(),
          rows,
          scratch.outputs());
    }

    private Grid grid(int rows, int matrixRows) {
      int groups = tuning.maxTiles(shape, rows) * Math.ceilDiv(matrixRows, PANEL_ROWS);
      return new Grid(groups, 1, tuning.productThreads);
    }
  }

  /** The kernel of products_hopper.cu, whose groups stay until all is done. */
  record Persistent(Kernel gateUpDown, int processors) implements GroupedProducts {
    @Override
    public void queue(Stream stream, ExpertCall call) {
      ExpertScratch scratch = call.scratch();
      int groups = Math.min(processors, ExpertScratch.MAX_MAPPED_GROUPS);
      gateUpDown.launch(
          stream,
          new Grid(groups, 1, Tuning.HOPPER.productThreads),
          call.input(),
          call.weights().gateUp(),
          call.gateUpStride(),
          call.weights().down(),
          call.downStride(),
          scratch.counts(),
          scratch.members(),
          call.rows(),
          scratch.progress(),
          scratch.maps(),
          scratch.activations(),
          scratch.outputs());
    }
  }
}
