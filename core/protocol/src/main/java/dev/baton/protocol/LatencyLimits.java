package dev.baton.protocol;

import dev.baton.protocol.cost.StepTimes;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The latency that a request is to be served within. A limit that is not given follows from the
 * step times of the node that serves it.
 *
 * @param ttft to its first token
 * @param gap for the 99th percentile of the gaps between its tokens
 */
public record LatencyLimits(@Nullable Duration ttft, @Nullable Duration gap) {
  public static final LatencyLimits DEFAULT = new LatencyLimits(null, null);

  private static final int IDLE_STEPS = 3;
  public static final int IDLE_PROMPTS = 5;
  public static final double LEAST_TTFT_MILLIS = 1000;

  public LatencyLimits {
    if ((ttft != null && !ttft.isPositive()) || (gap != null && !gap.isPositive())) {
      throw new IllegalArgumentException("a latency limit must be above 0");
    }
  }

  public static LatencyLimits ofMillis(@Nullable Double ttft, @Nullable Double gap) {
    return new LatencyLimits(duration(ttft), duration(gap));
  }

  /** By default, three idle steps. */
  public double gapMillis(StepTimes times) {
    return gap == null ? IDLE_STEPS * times.idleStepMillis() : millis(gap);
  }

  /** By default, five times what the prompt takes on an idle node, and at least a second. */
  public double ttftMillis(StepTimes times, int promptTokens) {
    return ttft == null
        ? Math.max(LEAST_TTFT_MILLIS, IDLE_PROMPTS * times.promptMillis(0, promptTokens))
        : millis(ttft);
  }

  private static @Nullable Duration duration(@Nullable Double millis) {
    return millis == null ? null : Duration.ofNanos((long) Math.ceil(millis * 1e6));
  }

  private static double millis(Duration duration) {
    return duration.getSeconds() * 1e3 + duration.getNano() / 1e6;
  }
}
