package dev.baton.bench.plan;

import dev.baton.bench.sim.Costs;
import dev.baton.bench.steps.NodeProfile;
import dev.baton.device.DeviceKind;
import dev.baton.engine.backend.Slice;
import dev.baton.protocol.cost.PassShape;
import dev.baton.protocol.cost.StepTimes;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/** The costs of nodes that are as a profile describes them, with every link at one rate. */
record ProfiledCosts(NodeProfile node, double linkGbPerSecond) implements Costs {
  /**
   * Step times come from streams and chunks apart. On an H200, a pass with both took so many times
   * the sum of its parts: the median of 440 random ones, dense and with experts.
   */
  private static final double MIXED_PASS_FACTOR = 1.05;

  /** The standard deviation of that factor in a steady load. Nodes keep a margin for it. */
  private static final double MIXED_PASS_DEVIATION = 0.0275;

  /** The factor follows from the pass's shape, so that equal input gives an equal run. */
  @Override
  public Duration pass(List<Slice> batch) {
    PassShape shape = Slice.shapeOf(batch);
    double millis = node.times().millis(shape);
    if (node.subject().device() != DeviceKind.CPU
        && shape.streams() > 0
        && !shape.chunks().isEmpty()) {
      millis *=
          new SplittableRandom(shape.hashCode())
              .nextGaussian(MIXED_PASS_FACTOR, MIXED_PASS_DEVIATION);
    }
    return Duration.ofNanos(Math.round(millis * 1e6));
  }

  @Override
  public double gbPerSecond(int prefillIndex, int decodeIndex) {
    return linkGbPerSecond;
  }

  @Override
  public Duration intake(int promptTokens) {
    return IntakeTime.of(node.subject().device(), promptTokens);
  }

  @Override
  public Optional<StepTimes> calibration() {
    return Optional.of(node.times());
  }
}
