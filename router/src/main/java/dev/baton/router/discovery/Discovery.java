package dev.baton.router.discovery;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.router.nodes.NodeClient;
import dev.baton.router.pool.ForeignPool;
import dev.baton.router.pool.Pool;
import dev.baton.router.pool.Pools;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.cloud.client.discovery.DiscoveryClient;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** Keeps each pool's members to those that discovery lists. No address comes from anywhere else. */
@Component
final class Discovery implements InitializingBean, SmartLifecycle, AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Discovery.class);
  private static final Duration INTERVAL = Duration.ofSeconds(1);

  private record Listing(List<URI> prefills, List<URI> decodes, List<URI> nodes) {}

  private final DiscoveryClient client;
  private final NodeClient nodes;
  private final Pools pools;

  // A discovery client blocks. After the first listing, only this thread uses what follows.
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("discovery").daemon().factory());
  private final Map<String, Listing> listed = new HashMap<>();
  private final Set<String> failing = new HashSet<>();

  Discovery(NodeClient nodes, DiscoveryClient client, Pools pools) {
    this.nodes = nodes;
    this.client = client;
    this.pools = pools;
  }

  @Override
  public void afterPropertiesSet() {
    refresh();
    var _ =
        thread.scheduleWithFixedDelay(
            this::refresh, INTERVAL.toMillis(), INTERVAL.toMillis(), MILLISECONDS);
  }

  private void refresh() {
    for (Pool pool : pools.all()) {
      read(pool)
          .filter(latest -> !latest.equals(listed.put(pool.name(), latest)))
          .ifPresent(
              latest -> pool.routing().list(latest.prefills(), latest.decodes(), latest.nodes()));
      pool.watch().followMembers();
    }
  }

  /** Nodes outlive an outage of their registry, so the last listing stands during one. */
  private Optional<Listing> read(Pool pool) {
    try {
      Listing latest = listing(pool);
      failing.remove(pool.name());
      return Optional.of(latest);
    } catch (RuntimeException e) {
      if (failing.add(pool.name())) {
        log.warn("discovery has failed, so the known nodes stay in use: {}", NodeClient.explain(e));
      }
      return Optional.empty();
    }
  }

  /** An address has one entry, though a Pod's label and its port's name may both list it. */
  private Listing listing(Pool pool) {
    List<URI> prefills = urls(pool, ListedAs.PREFILL);
    List<URI> decodes = urls(pool, ListedAs.DECODE);
    List<URI> others = pool instanceof ForeignPool ? List.of() : urls(pool, ListedAs.NODE);
    return new Listing(
        prefills,
        decodes,
        others.stream().filter(url -> !prefills.contains(url) && !decodes.contains(url)).toList());
  }

  private List<URI> urls(Pool pool, ListedAs kind) {
    List<ServiceInstance> instances = client.getInstances(Services.of(pool.name(), kind));
    if (pool instanceof ForeignPool foreign) {
      for (ServiceInstance instance : instances) {
        Optional.ofNullable(instance.getMetadata())
            .map(metadata -> metadata.get(Services.BOOTSTRAP_PORT))
            .ifPresent(
                port -> foreign.workers().bootstrapsAt(instance.getUri(), Integer.parseInt(port)));
      }
    }
    return instances.stream().map(ServiceInstance::getUri).toList();
  }

  /** Spring stops the event loops in phase 0, and a watch needs them to close its connections. */
  @Override
  public int getPhase() {
    return 1;
  }

  @Override
  public void start() {}

  @Override
  public boolean isRunning() {
    return !thread.isShutdown();
  }

  @Override
  public void stop() {
    close();
    pools.all().forEach(pool -> pool.watch().close());
    nodes.disconnect();
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
