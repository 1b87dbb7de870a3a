package dev.baton.router.discovery;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.router.nodes.NodeClient;
import dev.baton.router.nodes.NodeWatch;
import dev.baton.routing.Routing;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.cloud.client.discovery.DiscoveryClient;
import org.springframework.stereotype.Component;

/** Keeps routing's members to those that discovery lists. No address comes from anywhere else. */
@Component
final class Discovery implements InitializingBean, AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Discovery.class);

  private static final Duration INTERVAL = Duration.ofSeconds(1);

  private record Listing(List<URI> prefills, List<URI> decodes) {}

  private final DiscoveryClient client;
  private final Routing routing;
  private final NodeWatch watch;

  // A discovery client blocks. After the first listing, only this thread uses what follows.
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("discovery").daemon().factory());
  private Listing listed = new Listing(List.of(), List.of());
  private boolean failing;

  Discovery(DiscoveryClient client, Routing routing, NodeWatch watch) {
    this.client = client;
    this.routing = routing;
    this.watch = watch;
  }

  @Override
  public void afterPropertiesSet() {
    refresh();
    var _ =
        thread.scheduleWithFixedDelay(
            this::refresh, INTERVAL.toMillis(), INTERVAL.toMillis(), MILLISECONDS);
  }

  private void refresh() {
    Listing latest = read();
    if (!latest.equals(listed)) {
      listed = latest;
      routing.list(latest.prefills(), latest.decodes());
    }
    watch.followMembers();
  }

  /** Nodes outlive an outage of their registry, so the last listing stands during one. */
  private Listing read() {
    try {
      Listing latest = new Listing(urls(Services.PREFILL), urls(Services.DECODE));
      failing = false;
      return latest;
    } catch (RuntimeException e) {
      if (!failing) {
        log.warn("discovery has failed, so the known nodes stay in use: {}", NodeClient.explain(e));
      }
      failing = true;
      return listed;
    }
  }

  private List<URI> urls(String service) {
    return client.getInstances(service).stream().map(ServiceInstance::getUri).toList();
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
