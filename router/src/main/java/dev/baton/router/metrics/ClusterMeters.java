package dev.baton.router.metrics;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.baton.protocol.metrics.WeightLabels;
import dev.baton.router.nodes.Breakers;
import dev.baton.router.pool.BatonPool;
import dev.baton.router.pool.Pool;
import dev.baton.router.pool.Pools;
import dev.baton.router.timeline.Tallies;
import dev.baton.router.timeline.Timelines;
import dev.baton.routing.Routing;
import dev.baton.routing.cluster.Cluster;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.Map;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/** The pools and their nodes' last statuses as meters. The thread that scrapes uses it. */
@Component
final class ClusterMeters {
  private final Readings readings;
  private final Pools pools;
  private final Breakers breakers;
  private final Timelines timelines;
  private final Tallies tallies;
  private final Map<String, VllmEngineMeters> engines = new HashMap<>();

  /** A supervised router's nodes are private to it, so it speaks for their engines. */
  ClusterMeters(
      MeterRegistry registry,
      Pools pools,
      Breakers breakers,
      Timelines timelines,
      Tallies tallies,
      @Value("${baton.supervised:false}") boolean supervised) {
    this.readings = new Readings(registry);
    this.pools = pools;
    this.breakers = breakers;
    this.timelines = timelines;
    this.tallies = tallies;
    for (Pool pool : pools.all()) {
      if (pool instanceof BatonPool) {
        engines.put(pool.name(), new VllmEngineMeters(readings, pool, supervised));
      }
    }
  }

  void refresh() {
    Map<String, Long> inFlight = timelines.inFlightByPool();
    for (Pool pool : pools.all()) {
      tallies.of(pool); // so that an idle pool's series follow its model's name too
      Tags tags = RouterMetrics.tags(pool.name(), pool.modelName());
      describeInFlight(tags, inFlight.getOrDefault(pool.name(), 0L));
      describeRouting(pool.routing(), tags);
      describeVersions(pool.routing().cluster(), tags);
      new LimitMeters(readings).describe(pool, tags);
    }
    if (pools.all().size() > 1) {
      describeInFlight(RouterMetrics.NO_POOL, inFlight.getOrDefault("", 0L));
    }
    engines.values().forEach(VllmEngineMeters::describe);
    readings.sweep();
  }

  private void describeInFlight(Tags tags, long requests) {
    readings.gauge("baton.requests.in.flight", "Requests that have not ended", tags, requests);
  }

  private void describeRouting(Routing routing, Tags tags) {
    readings.flag(
        "baton.serving", "1 if a request can be served", tags, routing.obstacle().isEmpty());
    readings.gauge(
        "baton.requests.queued",
        "Choices that wait in the router for a node",
        tags,
        routing.queued());
    readings.gauge(
        "baton.cache.index.bytes",
        "Memory of the index of the nodes' caches",
        tags,
        routing.indexBytes());
    NodeMeters nodes = new NodeMeters(readings, breakers);
    routing.cluster().members().forEach(member -> nodes.describe(member, routing, tags));
    LinkMeters links = new LinkMeters(readings);
    routing.cluster().links().forEach(link -> links.describe(link, tags));
  }

  private void describeVersions(Cluster cluster, Tags tags) {
    readings.gauge(
        "baton.model.revisions",
        "Versions of the model on the nodes that are up",
        tags,
        cluster.revisions().size());
    cluster.members().stream()
        .flatMap(member -> member.ifUp().stream())
        .collect(groupingBy(node -> tags.and(WeightLabels.of(node.status())), counting()))
        .forEach((version, nodes) ->
            readings.gauge("baton.model.nodes", "Nodes that are up, by version", version, nodes));
    readings.gauge(
        "baton.refused.pairs",
        "Pairs of nodes whose fingerprints differ",
        tags,
        cluster.refusedPairs().size());
  }
}
