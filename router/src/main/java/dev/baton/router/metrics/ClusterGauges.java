package dev.baton.router.metrics;

import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.NodeStatus;
import dev.baton.routing.cluster.Cluster;
import dev.baton.routing.cluster.Member;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.List;

/**
 * The nodes' last statuses as gauges. They are rebuilt for each scrape, so none outlives a boot.
 */
final class ClusterGauges {
  private final Cluster cluster;
  private final MeterRegistry registry;
  private final List<Meter> gauges = new ArrayList<>();

  ClusterGauges(Cluster cluster, MeterRegistry registry) {
    this.cluster = cluster;
    this.registry = registry;
  }

  void refresh() {
    gauges.forEach(registry::remove);
    gauges.clear();
    for (Member member : cluster.members()) {
      Tags tags = Tags.of("url", member.url().toString(), "role", member.role().toString());
      set("baton.node.ready", tags, member.ready().isPresent() ? 1 : 0);
      member.ready().ifPresent(node -> describe(node.status(), tags.and("node", node.id())));
    }
  }

  private void describe(NodeStatus status, Tags tags) {
    BlockCounts blocks = status.blocks();
    set("baton.node.running", tags, status.running());
    set("baton.node.waiting", tags, status.waiting());
    set("baton.node.blocks", tags.and("state", "free"), blocks.free());
    set("baton.node.blocks", tags.and("state", "cached"), blocks.cached());
    set("baton.node.blocks", tags.and("state", "held"), blocks.held());
    set("baton.node.blocks", tags.and("state", "quarantined"), blocks.quarantined());
    status.links().forEach(this::describe);
  }

  private void describe(LinkStatus link) {
    Tags tags =
        Tags.of("from", link.from(), "to", link.to())
            .and("path", link.path(), "transport", link.transport());
    set("baton.link.bytes", tags, (double) link.bytes());
    set("baton.link.bytes.per.second", tags, link.gbPerSecond() * 1e9);
    set("baton.link.fallback", tags, link.fallbackReason() == null ? 0 : 1);
  }

  private void set(String name, Tags tags, double value) {
    gauges.add(Gauge.builder(name, () -> value).tags(tags).register(registry));
  }
}
