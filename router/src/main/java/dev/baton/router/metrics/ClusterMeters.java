package dev.baton.router.metrics;

import static java.util.Objects.requireNonNullElse;

import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.Capacity;
import dev.baton.protocol.Drafts;
import dev.baton.protocol.HandoffTail;
import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.TransferState;
import dev.baton.router.nodes.Breakers;
import dev.baton.router.pool.Pool;
import dev.baton.router.pool.Pools;
import dev.baton.routing.Routing;
import dev.baton.routing.cluster.Member;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The nodes' last statuses as meters. Each scrape has its own, so none outlives a boot. */
final class ClusterMeters {
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  private ClusterMeters() {}

  static String scrape(Pools pools, Breakers breakers) {
    ClusterMeters meters = new ClusterMeters();
    int refusedPairs = 0;
    for (Pool pool : pools.all()) {
      Routing routing = pool.routing();
      Tags tags = pools.all().size() > 1 ? Tags.of("pool", pool.name()) : Tags.empty();
      routing
          .cluster()
          .members()
          .forEach(member -> meters.describeMember(member, routing, breakers, tags));
      routing.cluster().links().forEach(link -> meters.describeLink(link, tags));
      refusedPairs += routing.cluster().refusedPairs().size();
    }
    meters.gauge(
        "baton.refused.pairs",
        "Pairs of nodes whose fingerprints differ",
        Tags.empty(),
        refusedPairs);
    return meters.registry.scrape();
  }

  private void describeMember(Member member, Routing routing, Breakers breakers, Tags pool) {
    Tags address = pool.and("url", member.url().toString(), "role", member.role().toString());
    oneOf(
        "baton.node.state",
        "1 for the state that a node is in",
        address,
        List.of(Member.State.values()),
        member.state());
    member
        .ready()
        .ifPresent(node -> {
          Tags boot = address.and("node", node.id());
          flag(
              "baton.node.stalled",
              "1 if a node has work and is silent",
              boot,
              routing.isStalled(node.url()));
          oneOf(
              "baton.node.breaker",
              "1 for the state of this router's breaker for a node",
              boot,
              Breakers.STATES,
              breakers.state(node.peer()));
          describeEngine(node.status(), boot);
          describeTransfer(node.status().transfer(), boot);
        });
  }

  private void describeEngine(NodeStatus node, Tags tags) {
    flag(
        "baton.node.info",
        "A node's device and transfer provider",
        tags.and("device", node.device(), "provider", node.transfer().provider()),
        true);
    flag(
        "baton.node.kernel.fallback",
        "1 if portable GPU kernels stand in for tuned ones that failed",
        tags,
        node.kernelFallback());
    gauge("baton.node.requests.running", "Requests that hold blocks", tags, node.running());
    gauge(
        "baton.node.requests.waiting",
        "Requests that wait for blocks or the batch",
        tags,
        node.waiting());
    gauge(
        "baton.node.leases",
        "Leases that a node has granted and that are open",
        tags,
        node.leases());
    counter(
        "baton.node.computed.prompt.tokens",
        "Tokens computed other than by decoding",
        tags,
        node.promptTokensComputed());
    counter(
        "baton.node.generated.tokens",
        "Tokens that a node has drawn",
        tags,
        node.tokensGenerated());
    Drafts drafts = requireNonNullElse(node.drafts(), Drafts.NONE);
    counter("baton.node.draft.tokens", "Guessed tokens that were verified", tags, drafts.drafted());
    counter(
        "baton.node.accepted.draft.tokens",
        "Guessed tokens that were right",
        tags,
        drafts.accepted());
    Capacity capacity = node.capacity();
    gauge(
        "baton.node.queued.prompt.tokens",
        "Prompt tokens that are yet to be computed",
        tags,
        capacity.queuedPromptTokens());
    gauge(
        "baton.node.prefill.tokens.per.second",
        "The rate of recent passes with prompts",
        tags,
        capacity.prefillTokensPerSecond());
    gauge(
        "baton.node.decode.step.seconds",
        "The time of recent passes that only decoded",
        tags,
        capacity.decodeStepSeconds());
    BlockCounts blocks = node.blocks();
    Map.of(
            "free",
            blocks.free(),
            "cached",
            blocks.cached(),
            "held",
            blocks.held(),
            "quarantined",
            blocks.quarantined())
        .forEach((state, count) ->
            gauge("baton.node.blocks", "Blocks of the KV pool", tags.and("state", state), count));
  }

  private void describeTransfer(TransferState transfer, Tags tags) {
    transfer
        .ucxOptions()
        .forEach((name, value) ->
            flag(
                "baton.node.ucx.option",
                "1 for each of the user's UCX_ variables",
                tags.and("name", name, "value", value),
                true));
    TransferState.Signals signals = transfer.signals();
    gauge("baton.node.signals", "The size of the pool of completion signals", tags, signals.size());
    gauge("baton.node.signals.in.use", "Signals that copies hold", tags, signals.inUse());
    gauge("baton.node.signals.peak", "The most signals ever in use", tags, signals.peak());
    counter(
        "baton.node.signal.wait.seconds",
        "All copies' waits for a signal",
        tags,
        signals.waitedSeconds());
  }

  private void describeLink(LinkStatus link, Tags pool) {
    Tags ends = pool.and("from", link.from(), "to", link.to());
    Tags way =
        ends.and(
            "path",
            requireNonNullElse(link.path(), "none"),
            "transport",
            requireNonNullElse(link.transport(), "none"));
    flag(
        "baton.link.open", "1 if a link can carry KV", ends, link.state() == LinkStatus.State.OPEN);
    flag(
        "baton.link.fallback",
        "1 if a faster path was rejected or the link has failed",
        way,
        link.fallbackReason() != null);
    counter("baton.link.bytes", "KV bytes that a link has moved", way, link.bytes());
    gauge(
        "baton.link.bytes.per.second",
        "A link's rate while bytes were moving",
        way,
        link.gbPerSecond() * 1e9);
    counter(
        "baton.link.checksum.failures",
        "Reads that failed their checksum",
        ends,
        link.checksumFailures());
    HandoffTail tail = link.handoffTail();
    FunctionTimer.builder(
            "baton.link.handoff.tail",
            registry,
            _ -> tail.count(),
            _ -> tail.sumSeconds(),
            TimeUnit.SECONDS)
        .description("From a prompt's last forward pass to its commit")
        .tags(ends)
        .register(registry);
    link.rejections().stream()
        .map(rejected -> ends.and("path", rejected.path(), "cause", rejected.cause()))
        .distinct()
        .forEach(
            tags -> flag("baton.link.rejection", "1 for each path that was rejected", tags, true));
  }

  private <T> void oneOf(String name, String help, Tags tags, List<T> states, T current) {
    states.forEach(
        state -> flag(name, help, tags.and("state", state.toString()), state.equals(current)));
  }

  private void flag(String name, String help, Tags tags, boolean value) {
    gauge(name, help, tags, value ? 1 : 0);
  }

  private void gauge(String name, String help, Tags tags, Number value) {
    Gauge.builder(name, () -> value).description(help).tags(tags).register(registry);
  }

  /** Such a meter holds its subject weakly, so the registry stands in as that. */
  private void counter(String name, String help, Tags tags, Number value) {
    FunctionCounter.builder(name, registry, _ -> value.doubleValue())
        .description(help)
        .tags(tags)
        .register(registry);
  }
}
