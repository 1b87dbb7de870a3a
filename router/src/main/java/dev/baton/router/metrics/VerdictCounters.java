package dev.baton.router.metrics;

import dev.baton.router.latency.Missed;
import dev.baton.router.pool.Pool;
import dev.baton.router.pool.Pools;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts ended requests by their pool and the latency limit that they missed. */
final class VerdictCounters {
  private static final Tags NO_POOL = Tags.of("pool", "");

  private final MeterRegistry registry;
  private final Pools pools;
  private final boolean countsUnrouted;

  VerdictCounters(MeterRegistry registry, Pools pools) {
    this.registry = registry;
    this.pools = pools;
    List<Pool> judged = pools.all().stream().filter(Pool::hasLimits).toList();
    for (Missed missed : Missed.values()) {
      judged.forEach(pool -> counter(ClusterMeters.tagsOf(pool, pools), missed));
    }
    countsUnrouted = pools.all().size() > 1 && !judged.isEmpty();
    if (countsUnrouted) {
      counter(NO_POOL, Missed.ERROR);
    }
  }

  /** The pool is null if the request was refused before its model was known. */
  void count(@Nullable Pool pool, Missed missed) {
    if (pool != null) {
      counter(ClusterMeters.tagsOf(pool, pools), missed).increment();
    } else if (countsUnrouted) {
      counter(NO_POOL, missed).increment();
    }
  }

  private Counter counter(Tags pool, Missed missed) {
    return Counter.builder("baton.judged.requests")
        .description("Ended requests, by the latency limit that they missed")
        .tags(pool.and("missed", missed.toString()))
        .register(registry);
  }
}
