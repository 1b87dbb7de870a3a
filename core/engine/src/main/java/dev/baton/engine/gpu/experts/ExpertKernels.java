package dev.baton.engine.gpu.experts;

import static dev.baton.engine.gpu.experts.Tuning.ROUTE_THREADS;
import static java.lang.Math.ceilDiv;

import dev.baton.device.DeviceException;
import dev.baton.device.Gpu;
import dev.baton.device.Grid;
import dev.baton.device.Kernel;
import dev.baton.device.Program;
import dev.baton.device.Stream;
import org.jspecify.annotations.Nullable;

/** One compiled set of kernels, and its launches. Their grids depend only on the number of rows. */
final class ExpertKernels implements AutoCloseable {
  private static final int WARP = 32;

  private final ExpertShape shape;
  private final Tuning tuning;
  private final Program program;
  private final Kernel logitsNarrow;
  private final Kernel logitsWide;
  private final @Nullable FewRowExperts few;
  private final Kernel route;
  private final GroupedProducts products;
  private final Kernel combine;

  ExpertKernels(Gpu gpu, ExpertShape shape, Tuning tuning) {
    this.shape = shape;
    this.tuning = tuning;
    program = gpu.compile(tuning.source(shape));
    try {
      logitsNarrow = kernel("logits_narrow");
      logitsWide = kernel("logits_wide");
      few =
          tuning == Tuning.PORTABLE
              ? null
              : new FewRowExperts(program.kernel("gate_up_few"), kernel("down_few"), shape);
      route = kernel("route");
      products =
          tuning == Tuning.HOPPER
              ? new GroupedProducts.Persistent(
                  program.kernel("gate_up_down", tuning.productSharedBytes).overlapping(),
                  shape,
                  gpu.processors())
              : new GroupedProducts.Separate(kernel("gate_up"), kernel("down"), shape, tuning);
      combine = kernel("combine");
    } catch (DeviceException e) {
      program.close();
      throw e;
    }
  }

  Tuning tuning() {
    return tuning;
  }

  void queue(Stream stream, ExpertCall call) {
    int rows = call.rows();
    boolean wide = rows > tuning.narrowRows;
    Grid grid =
        new Grid(
            ceilDiv(rows, wide ? 64 : 16), ceilDiv(shape.experts(), wide ? 64 : 8), ROUTE_THREADS);
    ExpertScratch scratch = call.scratch();
    Kernel logits = wide ? logitsWide : logitsNarrow;
    logits.launch(
        stream,
        grid,
        call.input(),
        call.weights().router(),
        rows,
        scratch.logits(),
        scratch.counts());
    if (few != null && rows <= FewRowExperts.MAX_ROWS) {
      few.queue(stream, call);
    } else {
      queueGrouped(stream, call, scratch);
    }
  }

  @Override
  public void close() {
    program.close();
  }

  private void queueGrouped(Stream stream, ExpertCall call, ExpertScratch scratch) {
    int rows = call.rows();
    route.launch(
        stream,
        new Grid(ceilDiv(rows, ROUTE_THREADS / WARP), 1, ROUTE_THREADS),
        scratch.logits(),
        call.input(),
        rows,
        scratch.choices(),
        scratch.counts(),
        scratch.members(),
        scratch.progress());
    products.queue(stream, call);
    Grid pieces =
        new Grid(rows, ceilDiv(shape.hidden(), ROUTE_THREADS * ExpertShape.PIECE), ROUTE_THREADS);
    combine.launch(
        stream, pieces, scratch.choices(), scratch.outputs(), call.scale(), call.residual());
  }

  private Kernel kernel(String name) {
    Kernel kernel = program.kernel(name);
    return tuning == Tuning.HOPPER ? kernel.overlapping() : kernel;
  }
}
