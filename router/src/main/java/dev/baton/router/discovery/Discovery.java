package dev.baton.router.discovery;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.protocol.trust.Join;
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
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.web.server.context.WebServerInitializedEvent;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.cloud.client.discovery.DiscoveryClient;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Keeps each pool's members to those that discovery lists. No address comes from anywhere else. */
@Component
final class Discovery implements InitializingBean, SmartLifecycle, AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Discovery.class);
  private static final Duration INTERVAL = Duration.ofSeconds(1);
  private static final Duration FIRST_JOINS = Join.RENEWAL.plusSeconds(1);

  private record Listing(List<URI> prefills, List<URI> decodes, List<URI> nodes) {}

  private final DiscoveryClient client;
  private final NodeClient nodes;
  private final Pools pools;
  private final AtomicBoolean woken = new AtomicBoolean();

  // A discovery client blocks. After the first listing, only this thread uses what follows.
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("discovery").daemon().factory());
  private final Map<String, Listing> listed = new HashMap<>();
  private final Set<String> failing = new HashSet<>();
  private final SecondAddresses secondAddresses = new SecondAddresses();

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

  /** Has the next listing start at once. */
  void wake() {
    if (!woken.getAndSet(true) && isRunning()) {
      thread.execute(this::refresh);
    }
  }

  private void refresh() {
    woken.set(false);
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

  /** A node has one entry, though a flag, a name, a Pod's label and a join may all list it. */
  private Listing listing(Pool pool) {
    Set<URI> taken = secondAddresses.of(pool);
    Function<ListedAs, List<URI>> fresh =
        kind -> urls(pool, kind).stream().filter(taken::add).toList();
    return new Listing(
        fresh.apply(ListedAs.PREFILL),
        fresh.apply(ListedAs.DECODE),
        pool instanceof ForeignPool ? List.of() : fresh.apply(ListedAs.NODE));
  }

  /** Spring's composite client takes one source for each service, so each source has its own. */
  private List<URI> urls(Pool pool, ListedAs kind) {
    String service = Services.of(pool.name(), kind);
    List<ServiceInstance> instances =
        Stream.of(service, service + DnsNames.SUFFIX, service + JoinedNodes.SUFFIX)
            .flatMap(each -> client.getInstances(each).stream())
            .toList();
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

  /** A router that restarts would otherwise take the first node that renews for the whole pool. */
  @EventListener(WebServerInitializedEvent.class)
  void awaitJoins() {
    for (Pool pool : pools.all()) {
      if (!pool.settings().hasNodes()) {
        log.info("the pool {} lists no node, and waits for nodes to join it", pool.name());
        pool.routing().expectJoins(true);
        var _ =
            thread.schedule(
                () -> pool.routing().expectJoins(false), FIRST_JOINS.toMillis(), MILLISECONDS);
      }
    }
  }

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
