package dev.baton.router.metrics;

import static java.util.Objects.requireNonNullElse;

import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.TransferState;
import dev.baton.router.nodes.Breakers;
import dev.baton.routing.Routing;
import dev.baton.routing.cluster.Member;
import dev.baton.routing.cluster.Node;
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
  private final Routing routing;
  private final Breakers breakers;
  private final MeterRegistry registry;
  private final List<Meter> gauges = new ArrayList<>();

  ClusterGauges(Routing routing, Breakers breakers, MeterRegistry registry) {
    this.breakers = breakers;
    this.routing = routing;
    this.registry = registry;
  }

  void refresh() {
    gauges.forEach(registry::remove);
    gauges.clear();
    for (Member member : routing.cluster().members()) {
      Tags tags = Tags.of("url", member.url().toString(), "role", member.role().toString());
      set("baton.node.ready", tags, member.state() == Member.State.READY ? 1 : 0);
      set("baton.node.state", tags.and("state", member.state().toString()), 1);
      member.ready().ifPresent(node -> describe(node, tags.and("node", node.id())));
    }
    routing.cluster().links().forEach(this::describe);
  }

  private void describe(Node node, Tags tags) {
    NodeStatus status = node.status();
    set("baton.node.stalled", tags, routing.isStalled(node.url()) ? 1 : 0);
    set("baton.node.breaker", tags.and("state", breakers.state(node.peer())), 1);
    BlockCounts blocks = status.blocks();
    set("baton.node.running", tags, status.running());
    set("baton.node.waiting", tags, status.waiting());
    set("baton.node.queued.prompt.tokens", tags, (double) status.capacity().queuedPromptTokens());
    set("baton.node.blocks", tags.and("state", "free"), blocks.free());
    set("baton.node.blocks", tags.and("state", "cached"), blocks.cached());
    set("baton.node.blocks", tags.and("state", "held"), blocks.held());
    set("baton.node.blocks", tags.and("state", "quarantined"), blocks.quarantined());
    describe(status.transfer(), tags);
  }

  private void describe(TransferState transfer, Tags tags) {
    set("baton.node.provider", tags.and("provider", transfer.provider()), 1);
    transfer
        .ucxOptions()
        .forEach((name, value) ->
            set("baton.node.ucx.option", tags.and("name", name, "value", value), 1));
    TransferState.Signals signals = transfer.signals();
    set("baton.node.signals", tags, signals.size());
    set("baton.node.signals.in.use", tags, signals.inUse());
    set("baton.node.signals.peak", tags, signals.peak());
    set("baton.node.signals.waited.seconds", tags, signals.waitedSeconds());
  }

  private void describe(LinkStatus link) {
    Tags ends = Tags.of("from", link.from(), "to", link.to());
    Tags tags =
        ends.and("path", requireNonNullElse(link.path(), "none"))
            .and("transport", requireNonNullElse(link.transport(), "none"));
    set("baton.link.bytes", tags, (double) link.bytes());
    set("baton.link.bytes.per.second", tags, link.gbPerSecond() * 1e9);
    set("baton.link.fallback", tags, link.fallbackReason() == null ? 0 : 1);
    set("baton.link.open", ends, link.state() == LinkStatus.State.OPEN ? 1 : 0);
    set("baton.link.checksum.failures", ends, (double) link.checksumFailures());
    set("baton.link.handoffs", ends, (double) link.handoffTail().count());
    set("baton.link.handoff.tail.seconds", ends, link.handoffTail().sumSeconds());
    set("baton.link.handoff.tail.last.seconds", ends, link.handoffTail().lastSeconds());
    link.rejections().stream()
        .map(rejected -> ends.and("path", rejected.path(), "cause", rejected.cause()))
        .distinct()
        .forEach(rejected -> set("baton.link.rejection", rejected, 1));
  }

  private void set(String name, Tags tags, double value) {
    gauges.add(Gauge.builder(name, () -> value).tags(tags).register(registry));
  }
}
