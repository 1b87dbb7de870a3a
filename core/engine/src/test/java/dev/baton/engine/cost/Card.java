package dev.baton.engine.cost;

import dev.baton.protocol.cost.Curve;
import dev.baton.protocol.cost.Curve.Point;
import dev.baton.protocol.cost.StepTimes;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** Made-up step times, in proportion to a GPU's. */
public final class Card {
  /** An idle step takes 4 ms, and 100 rows add 2. */
  public static final StepTimes DENSE = of(rows -> 3.98 + 0.02 * rows);

  /** An idle step takes under 3 ms, and 64 rows read nearly all experts, in 14. */
  public static final StepTimes EXPERTS = experts(1 / 16.0);

  private Card() {}

  /** Each row touches this share of the experts. */
  static StepTimes experts(double share) {
    return of(rows -> 2 + 12 * (1 - Math.pow(1 - share, rows)) + 0.008 * rows);
  }

  private static StepTimes of(DoubleUnaryOperator millis) {
    return new StepTimes(
        curve(millis),
        curve(rows -> millis.applyAsDouble(rows) - 0.2),
        Curve.line(32_000, 1),
        Curve.line(32_000, 0.03));
  }

  private static Curve curve(DoubleUnaryOperator millis) {
    return new Curve(
        IntStream.iterate(1, rows -> rows <= 4096, rows -> 2 * rows)
            .mapToObj(rows -> new Point(rows, millis.applyAsDouble(rows)))
            .toList());
  }
}
