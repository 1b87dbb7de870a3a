package dev.baton.router.history;

import dev.baton.router.pool.Pool;
import dev.baton.router.pool.Pools;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.springframework.stereotype.Component;

/** Adds a point to each pool's history every second. It asks no node: routing knows enough. */
@Component
public final class History implements AutoCloseable {
  private final Map<String, PoolHistory> byPool = new HashMap<>();
  private final ScheduledExecutorService sampler =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("history").daemon().factory());

  // Points are dated from these, so they stay in order when the wall clock is set.
  private final long startMillis = System.currentTimeMillis();
  private final long startNanos = System.nanoTime();

  History(Pools pools) {
    pools.all().forEach(pool -> byPool.put(pool.name(), new PoolHistory()));
    pools.all().forEach(this::sample);
    var _ =
        sampler.scheduleWithFixedDelay(
            () -> pools.all().forEach(this::sample), 1, 1, TimeUnit.SECONDS);
  }

  public PoolHistory of(Pool pool) {
    return Objects.requireNonNull(byPool.get(pool.name()));
  }

  private void sample(Pool pool) {
    List<NodeSample> up =
        pool.routing().cluster().members().stream()
            .flatMap(member -> member.ifUp().stream())
            .map(node -> NodeSample.of(node.status()))
            .toList();
    of(pool).sample(startMillis + (System.nanoTime() - startNanos) / 1_000_000, up);
  }

  @Override
  public void close() {
    sampler.shutdownNow();
  }
}
