package dev.baton.engine.cost;

import dev.baton.engine.backend.Slice;
import dev.baton.protocol.cost.Curve;
import dev.baton.protocol.cost.StepTimes;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Step times from at most three small passes and a CPU's usual proportions. They are only where the
 * {@link CostLearner} starts.
 */
final class RoughTimes {
  /** From about here on a pass waits for arithmetic, not for the weights. */
  private static final int CHUNK = 16;

  /** After a step this slow, further passes would hold up the start. */
  private static final double SLOW_MILLIS = 100;

  // In idle steps: that chunk, and the part of a step that is not its head.
  private static final double USUAL_CHUNK = 3;
  private static final double LAYERS = 0.85;

  /** The context at which a stream's attention doubles an idle step, and a prompt's its rows. */
  private static final int DOUBLING_CONTEXT = 6000;

  private RoughTimes() {}

  static StepTimes measure(Passes passes, ToDoubleFunction<List<Slice>> millis, Grid grid) {
    double step = millis.applyAsDouble(passes.decode(1, 1));
    double chunk = USUAL_CHUNK * step;
    if (step < SLOW_MILLIS && Math.min(grid.maxRows(), grid.longest()) >= CHUNK) {
      chunk = millis.applyAsDouble(passes.chunk(0, CHUNK));
      step = Math.min(step, millis.applyAsDouble(passes.decode(1, 1)));
    }
    return of(step, Math.clamp(chunk, step, CHUNK * step), grid.maxRows());
  }

  private static StepTimes of(double step, double chunk, int maxRows) {
    double perRow = chunk / CHUNK;
    IntToDoubleFunction layers =
        rows ->
            rows < CHUNK
                ? LAYERS * step + (chunk - LAYERS * step) * (rows - 1) / (CHUNK - 1)
                : chunk + LAYERS * perRow * (rows - CHUNK);
    return new StepTimes(
        curve(maxRows, rows -> layers.applyAsDouble(rows) / LAYERS),
        curve(maxRows, layers),
        Curve.line(DOUBLING_CONTEXT, step),
        Curve.line(DOUBLING_CONTEXT, perRow));
  }

  /** With a point at each doubling, so that corrections can bend it. */
  private static Curve curve(int maxRows, IntToDoubleFunction millis) {
    return new Curve(
        IntStream.iterate(1, rows -> rows / 2 < Math.max(CHUNK, maxRows), rows -> 2 * rows)
            .mapToObj(rows -> new Curve.Point(rows, millis.applyAsDouble(rows)))
            .toList());
  }
}
