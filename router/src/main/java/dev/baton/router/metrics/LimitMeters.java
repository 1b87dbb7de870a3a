package dev.baton.router.metrics;

import dev.baton.router.latency.ResolvedLimits;
import dev.baton.router.pool.Pool;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A pool's limits as meters. */
record LimitMeters(Readings readings) {
  void describe(Pool pool, Tags tags) {
    ResolvedLimits limits = ResolvedLimits.inForce(pool);
    gauge(
        "baton.ttft.limit.seconds",
        "The limit on the time to first token",
        tags.and("source", source(pool.limits().ttft())),
        limits.ttftMillis());
    gauge(
        "baton.gap.limit.seconds",
        "The limit on a request's p99 gap between tokens",
        tags.and("source", source(pool.limits().gap())),
        limits.gapMillis());
  }

  private void gauge(String name, String help, Tags tags, double millis) {
    if (Double.isFinite(millis)) {
      readings.gauge(name, help, tags, millis / 1000);
    }
  }

  private static String source(@Nullable Duration given) {
    return given == null ? "default" : "flag";
  }
}
