package dev.baton.engine;

import dev.baton.protocol.cost.PassShape;
import dev.baton.protocol.cost.StepTimes;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What this node's passes cost. The engine's thread uses it. */
final class CostLearner {
  private final Pace pace;
  private @Nullable StepTimes times;

  CostLearner(EngineLimits limits) {
    pace = new Pace(limits.maxBatchTokens());
  }

  void startFrom(StepTimes calibrated) {
    times = calibrated;
  }

  /** Null until the node has been calibrated. */
  @Nullable StepTimes times() {
    return times;
  }

  /**
   * @param took since the pass before it ended, or since it began if the device was idle then
   */
  void record(PassShape shape, Duration took) {
    pace.record(shape.rows() - shape.streams(), took);
  }

  double prefillTokensPerSecond() {
    return pace.prefillTokensPerSecond();
  }

  double decodeStepSeconds() {
    return pace.decodeStepSeconds();
  }
}
