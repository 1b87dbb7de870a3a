package dev.baton.bench.sim;

import dev.baton.engine.backend.Slice;
import dev.baton.protocol.cost.StepTimes;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** How long things take on the simulated hardware. */
public interface Costs {
  Duration pass(List<Slice> batch);

  /**
   * The rate of reads between two nodes, each counted from 0 among those of its role. A draining
   * decode node stands for the prefill node.
   */
  double gbPerSecond(int prefillIndex, int decodeIndex);

  /** A control message's travel, one way. */
  default Duration message() {
    return Duration.ofNanos(100_000);
  }

  /**
   * From a request's arrival until it is placed. It stands for every delay on the way to a pass.
   */
  default Duration intake(int promptTokens) {
    return Duration.ZERO;
  }

  /** What a node's calibration finds as it starts. With none, it fills every step to its cap. */
  default Optional<StepTimes> calibration() {
    return Optional.empty();
  }

  /** These times with every link at one rate, in GB/s. */
  static Costs of(StepTimes times, double rate) {
    return new Costs() {
      @Override
      public Duration pass(List<Slice> batch) {
        return times.pass(Slice.shapeOf(batch));
      }

      @Override
      public double gbPerSecond(int prefillIndex, int decodeIndex) {
        return rate;
      }

      @Override
      public Optional<StepTimes> calibration() {
        return Optional.of(times);
      }
    };
  }
}
