package dev.baton.router.metrics;

import dev.baton.protocol.metrics.EngineSeries;
import dev.baton.router.pool.BatonPool;
import dev.baton.router.pool.Pool;
import dev.baton.router.pool.Pools;
import dev.baton.router.timeline.Tallies;
import dev.baton.router.timeline.Tally;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Keeps each pool's request meters. No label takes its value from a client. Thread-safe. */
@Component
final class RouterMetrics implements Tallies {
  static final Tags NO_POOL = tags("", "");

  private record Named(String model, Instruments meters, Tally tally) {}

  private final MeterRegistry registry;
  private final Map<String, Named> byPool = new ConcurrentHashMap<>();
  private final Tally unrouted;

  RouterMetrics(MeterRegistry registry, Pools pools) {
    this.registry = registry;
    pools.all().forEach(this::of);
    // With one pool, each request is that pool's from the start.
    unrouted =
        pools.all().size() == 1
            ? Tally.NONE
            : new OutcomeCounters(
                new Instruments(registry, NO_POOL), pools.all().stream().anyMatch(Pool::hasLimits));
  }

  static Tags tags(String pool, String model) {
    return Tags.of("pool", pool, "model", model);
  }

  /** Other engines' workers may name their model late, or anew. Its old series then end. */
  @Override
  public Tally of(@Nullable Pool pool) {
    if (pool == null) {
      return unrouted;
    }
    Named known = byPool.get(pool.name());
    return known != null && fits(known, pool) ? known.tally() : renew(pool);
  }

  private static boolean fits(Named known, Pool pool) {
    return pool instanceof BatonPool || known.model().equals(pool.modelName());
  }

  private synchronized Tally renew(Pool pool) {
    Named known = byPool.get(pool.name());
    if (known == null || !fits(known, pool)) {
      if (known != null) {
        known.meters().removeAll();
      }
      known = register(pool);
      byPool.put(pool.name(), known);
    }
    return known.tally();
  }

  private Named register(Pool pool) {
    String model = pool.modelName();
    Instruments meters = new Instruments(registry, tags(pool.name(), model));
    VllmRequestMeters vllm = null;
    if (pool instanceof BatonPool) {
      new RoleCounters(meters).follow(pool.routing().roles());
      vllm = new VllmRequestMeters(new Instruments(registry, Tags.of(EngineSeries.labels(model))));
    }
    return new Named(model, meters, new RequestMeters(meters, pool.hasLimits(), vllm));
  }
}
