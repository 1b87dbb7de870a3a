package dev.baton.engine.cost;

import static java.util.Objects.requireNonNull;

import dev.baton.protocol.cost.PassShape;
import dev.baton.protocol.cost.StepTimes;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What this node's passes cost: its calibration, corrected by every pass since. The engine's thread
 * uses it.
 */
public final class CostLearner {
  /** The step times are made anew once a factor has moved by this share. */
  private static final double TOLERANCE = 0.004;

  /** A nanosecond in a few milliseconds: the clock's rounding, from which nothing is learned. */
  private static final double EXACT = 1e-6;

  /** The two gauges remember about so many full passes: a change of load shows within a second. */
  private static final int GAUGE_PASSES = 8;

  private final RunningMean secondsPerPromptToken;
  private final RunningMean secondsPerStep = new RunningMean(GAUGE_PASSES);
  private final FactorFilter filter = new FactorFilter();
  private final double[] applied = filter.factors().clone();
  private final double[] weights = new double[Corrections.COUNT];
  private final UsualError decodeError = new UsualError();
  private final UsualError promptError = new UsualError();
  private @Nullable Corrections corrections;
  private @Nullable StepTimes times;

  public CostLearner(int maxBatchTokens) {
    secondsPerPromptToken = new RunningMean((long) GAUGE_PASSES * maxBatchTokens);
  }

  public void startFrom(StepTimes calibrated) {
    corrections = new Corrections(calibrated);
    times = calibrated;
  }

  /** Null if the node has not been calibrated. */
  public @Nullable StepTimes times() {
    return times;
  }

  /** The longest predicted time of a pass with prompts that is nearly sure to keep to a limit. */
  public double safeMillis(double limitMillis) {
    return limitMillis / promptError.margin();
  }

  public double prefillTokensPerSecond() {
    return secondsPerPromptToken.value() == 0 ? 0 : 1 / secondsPerPromptToken.value();
  }

  public double decodeStepSeconds() {
    return secondsPerStep.value();
  }

  /**
   * Learns from a pass.
   *
   * @param took since the pass before it ended, or since it began if the device was idle then
   */
  public void record(PassShape shape, Duration took) {
    int promptTokens = shape.rows() - shape.streams();
    double seconds = took.toNanos() / 1e9;
    if (promptTokens > 0) {
      secondsPerPromptToken.add(seconds / promptTokens, promptTokens);
    } else {
      secondsPerStep.add(seconds, 1);
    }
    double predicted = times == null ? 0 : times.millis(shape);
    if (predicted <= 0 || !took.isPositive()) {
      return;
    }
    double error = 1e3 * seconds / predicted - 1;
    UsualError usual = promptTokens == 0 ? decodeError : promptError;
    if (Math.abs(error) > EXACT) {
      learn(shape, predicted, error, usual.deviation());
    }
    usual.add(error);
  }

  private void learn(PassShape shape, double predicted, double error, double noise) {
    double[] factors = filter.factors();
    double unexplained = error;
    requireNonNull(corrections).split(shape, requireNonNull(times), weights);
    for (int i = 0; i < weights.length; i++) {
      weights[i] /= predicted;
      unexplained -= weights[i] * (factors[i] - applied[i]);
    }
    filter.update(weights, unexplained, noise);
    for (int i = 0; i < factors.length; i++) {
      if (Math.abs(factors[i] - applied[i]) > TOLERANCE * applied[i]) {
        System.arraycopy(factors, 0, applied, 0, factors.length);
        times = corrections.apply(applied);
        return;
      }
    }
  }
}
