package dev.baton.router.latency;

import dev.baton.protocol.LatencyLimits;
import dev.baton.protocol.cost.StepTimes;
import dev.baton.router.pool.Pool;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The limits for one prompt on one node. One that is neither given nor derived is infinite. */
public record ResolvedLimits(double ttftMillis, double gapMillis) {
  public static final ResolvedLimits NONE = of(LatencyLimits.DEFAULT, null, 0);

  /** Other engines' workers have no step times, and so no default limits. */
  public static ResolvedLimits of(
      LatencyLimits limits, @Nullable StepTimes times, int promptTokens) {
    return times == null
        ? new ResolvedLimits(millis(limits.ttft()), millis(limits.gap()))
        : new ResolvedLimits(limits.ttftMillis(times, promptTokens), limits.gapMillis(times));
  }

  /** A pool's. A default is that of its slowest node, for the shortest prompt. */
  public static ResolvedLimits inForce(Pool pool) {
    return pool.routing().cluster().members().stream()
        .flatMap(member -> member.ifUp().stream())
        .map(node -> node.status().capacity().stepTimes())
        .filter(Objects::nonNull)
        .map(times -> of(pool.limits(), times, 1))
        .reduce((a, b) ->
            new ResolvedLimits(
                Math.max(a.ttftMillis, b.ttftMillis), Math.max(a.gapMillis, b.gapMillis)))
        .orElseGet(() -> of(pool.limits(), null, 1));
  }

  private static double millis(@Nullable Duration limit) {
    return limit == null ? Double.POSITIVE_INFINITY : limit.toNanos() / 1e6;
  }
}
