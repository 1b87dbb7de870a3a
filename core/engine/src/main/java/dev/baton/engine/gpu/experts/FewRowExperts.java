package dev.baton.engine.gpu.experts;

import static dev.baton.engine.gpu.experts.Tuning.FEW_THREADS;

import dev.baton.device.Grid;
import dev.baton.device.Kernel;
import dev.baton.device.Stream;

/**
 * The kernels of few.cu, which go from the router's logits to the residual stream.
 *
 * @param gateUp does not overlap the kernel before it. Its loads need the L1 cache, which a
 *     multiprocessor takes back from a product's shared memory only when it is idle.
 */
record FewRowExperts(Kernel gateUp, Kernel down, ExpertShape shape) {
  /** Up to so many rows, grouping them by expert costs more than it saves. */
  static final int MAX_ROWS = 2;

  private static final int WARP = 32;
  private static final int ACTIVATIONS_A_WARP = 4;
  private static final int OUTPUTS_A_GROUP = 8;

  void queue(Stream stream, ExpertCall call) {
    ExpertScratch scratch = call.scratch();
    int groups = Math.ceilDiv(shape.intermediate(), FEW_THREADS / WARP * ACTIVATIONS_A_WARP);
    gateUp.launch(
        stream,
        new Grid(groups, call.rows() * shape.topK(), FEW_THREADS),
        scratch.logits(),
        call.input(),
        call.weights().gateUp(),
        call.gateUpStride(),
        scratch.activations());
    down.launch(
        stream,
        new Grid(shape.hidden() / OUTPUTS_A_GROUP, call.rows(), shape.topK() * WARP),
        scratch.logits(),
        call.input(),
        scratch.activations(),
        call.weights().down(),
        call.downStride(),
        call.scale(),
        call.residual());
  }
}
