package dev.baton.router.metrics;

import dev.baton.router.latency.ResolvedLimits;
import dev.baton.router.pool.Pool;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pool's limits as meters. A default is that of its slowest node, for the shortest prompt. */
record LimitMeters(Scrape scrape) {
  void describe(Pool pool, Tags tags) {
    List<ResolvedLimits> limits =
        Stream.concat(
                Stream.of(ResolvedLimits.of(pool.limits(), null, 1)),
                pool.routing().cluster().members().stream()
                    .flatMap(member -> member.ifUp().stream())
                    .map(node ->
                        ResolvedLimits.of(pool.limits(), node.status().capacity().stepTimes(), 1)))
            .toList();
    gauge(
        "baton.ttft.limit.seconds",
        "The limit on the time to first token",
        tags.and("source", source(pool.limits().ttft())),
        limits,
        ResolvedLimits::ttftMillis);
    gauge(
        "baton.gap.limit.seconds",
        "The limit on a request's p99 gap between tokens",
        tags.and("source", source(pool.limits().gap())),
        limits,
        ResolvedLimits::gapMillis);
  }

  private void gauge(
      String name,
      String help,
      Tags tags,
      List<ResolvedLimits> limits,
      ToDoubleFunction<ResolvedLimits> millis) {
    limits.stream()
        .mapToDouble(millis)
        .filter(Double::isFinite)
        .max()
        .ifPresent(most -> scrape.gauge(name, help, tags, most / 1000));
  }

  private static String source(@Nullable Duration given) {
    return given == null ? "default" : "flag";
  }
}
