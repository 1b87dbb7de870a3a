package dev.baton.engine.gpu.experts;

import dev.baton.device.Grid;
import dev.baton.device.Kernel;
import dev.baton.device.Stream;
import dev.baton.engine.gpu.PanelMap;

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
  record Persistent(Kernel gateUpDown, ExpertShape shape, int processors)
      implements GroupedProducts {
    private static final int BOX_ROWS = 128;

    @Override
    public void queue(Stream stream, ExpertCall call) {
      ExpertScratch scratch = call.scratch();
      int last = shape.experts() - 1;
      int gateUpRows = last * call.gateUpStride() + 2 * shape.intermediate();
      int downRows = last * call.downStride() + shape.hidden();
      gateUpDown.launch(
          stream,
          new Grid(processors, 1, Tuning.HOPPER.productThreads),
          call.input(),
          new PanelMap(call.weights().gateUp(), 1, gateUpRows, shape.hidden()).inBoxes(BOX_ROWS, 1),
          call.gateUpStride(),
          new PanelMap(call.weights().down(), 1, downRows, shape.intermediate())
              .inBoxes(BOX_ROWS, 1),
          call.downStride(),
          scratch.counts(),
          scratch.members(),
          call.rows(),
          scratch.progress(),
          scratch.activations(),
          scratch.outputs());
    }
  }
}
