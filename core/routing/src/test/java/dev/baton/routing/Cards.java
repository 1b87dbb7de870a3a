package dev.baton.routing;

import dev.baton.protocol.cost.Curve;
import dev.baton.protocol.cost.StepTimes;
import java.util.stream.IntStream;

/** Step times shaped like real ones. */
final class Cards {
  /** An 8B model on a GPU: rows ride almost free up to 128. */
  static final StepTimes DENSE = gpu(curve(1, 4, 128, 5, 4096, 90));

  /** A model with experts: each of the first rows reads more of them. */
  static final StepTimes EXPERTS = gpu(curve(1, 2.5, 16, 10, 64, 15, 1024, 21, 4096, 50));

  /** A small model on a few cores. */
  static final StepTimes CPU =
      new StepTimes(
          curve(1, 15, 8, 24, 256, 400),
          curve(1, 12, 8, 20, 256, 300),
          Curve.line(1000, 1),
          Curve.line(1000, 0.3));

  private Cards() {}

  private static StepTimes gpu(Curve rows) {
    return new StepTimes(rows, rows, Curve.line(32_000, 1), Curve.line(32_000, 0.028));
  }

  private static Curve curve(double... pairs) {
    return new Curve(
        IntStream.range(0, pairs.length / 2)
            .mapToObj(i -> new Curve.Point(pairs[2 * i], pairs[2 * i + 1]))
            .toList());
  }
}
