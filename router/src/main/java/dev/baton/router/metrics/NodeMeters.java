package dev.baton.router.metrics;

import static java.util.Objects.requireNonNullElse;

import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.Capacity;
import dev.baton.protocol.Drafts;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.PoolStatus;
import dev.baton.protocol.TransferState;
import dev.baton.protocol.role.RoleStatus;
import dev.baton.router.nodes.Breakers;
import dev.baton.routing.Routing;
import dev.baton.routing.cluster.Member;
import io.micrometer.core.instrument.Tags;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** A node's state and last status as meters. */
record NodeMeters(Scrape scrape, Breakers breakers) {
  void describe(Member member, Routing routing, Tags pool) {
    Tags address = pool.and("url", member.url().toString(), "role", member.role().toString());
    scrape.oneOf(
        "baton.node.state",
        "1 for the state that a node is in",
        address,
        List.of(Member.State.values()),
        member.state());
    member
        .ifUp()
        .ifPresent(node -> {
          Tags boot = address.and("node", node.id());
          scrape.flag(
              "baton.node.stalled",
              "1 if a node has work and is silent",
              boot,
              routing.isStalled(node.url()));
          scrape.oneOf(
              "baton.node.breaker",
              "1 for the state of this router's breaker for a node",
              boot,
              Breakers.STATES,
              breakers.state(node.peer()));
          RoleStatus role = node.status().roleStatus();
          scrape.flag(
              "baton.node.role",
              "1 for who set a node's role",
              boot.and("set_by", role.source().toString()),
              true);
          describeEngine(node.status(), boot);
          // A counter whose label changed would start a new series, and its rate would be wrong.
          describeTotals(node.status(), role.isFlexible() ? boot.and("role", "any") : boot);
          describeCapacity(node.status().capacity(), boot);
          describeBlocks(fullestPool(node.status()), boot);
          describeTransfer(node.status().transfer(), boot);
        });
  }

  private void describeEngine(NodeStatus node, Tags tags) {
    scrape.flag(
        "baton.node.info",
        "A node's device and transfer provider",
        tags.and("device", node.device(), "provider", node.transfer().provider()),
        true);
    scrape.flag(
        "baton.node.kernel.fallback",
        "1 if portable GPU kernels stand in for tuned ones that failed",
        tags,
        node.kernelFallback());
    scrape.gauge("baton.node.requests.running", "Requests that hold blocks", tags, node.running());
    scrape.gauge(
        "baton.node.requests.waiting",
        "Requests that wait for blocks or the batch",
        tags,
        node.waiting());
    scrape.gauge(
        "baton.node.leases",
        "Leases that a node has granted and that are open",
        tags,
        node.leases());
  }

  private void describeTotals(NodeStatus node, Tags tags) {
    scrape.counter(
        "baton.node.computed.prompt.tokens",
        "Tokens computed other than by decoding",
        tags,
        node.promptTokensComputed());
    scrape.counter(
        "baton.node.generated.tokens",
        "Tokens that a node has drawn",
        tags,
        node.tokensGenerated());
    Drafts drafts = requireNonNullElse(node.drafts(), Drafts.NONE);
    scrape.counter(
        "baton.node.draft.tokens", "Guessed tokens that were verified", tags, drafts.drafted());
    scrape.counter(
        "baton.node.accepted.draft.tokens",
        "Guessed tokens that were right",
        tags,
        drafts.accepted());
    scrape.counter(
        "baton.node.signal.wait.seconds",
        "All copies' waits for a signal",
        tags,
        node.transfer().signals().waitedSeconds());
  }

  private void describeCapacity(Capacity capacity, Tags tags) {
    scrape.gauge(
        "baton.node.queued.prompt.tokens",
        "Prompt tokens that are yet to be computed",
        tags,
        capacity.queuedPromptTokens());
    scrape.gauge(
        "baton.node.prefill.tokens.per.second",
        "The rate of recent passes with prompts",
        tags,
        capacity.prefillTokensPerSecond());
    scrape.gauge(
        "baton.node.decode.step.seconds",
        "The time of recent passes that only decoded",
        tags,
        capacity.decodeStepSeconds());
  }

  /** Alerts and autoscaling go by the share that is held, which a sum over pools would dilute. */
  private static BlockCounts fullestPool(NodeStatus node) {
    return node.pools().stream()
        .map(PoolStatus::blocks)
        .max(
            Comparator.comparingDouble(
                pool -> (pool.held() + pool.quarantined()) / Math.max(1.0, pool.total())))
        .orElseThrow();
  }

  private void describeBlocks(BlockCounts blocks, Tags tags) {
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
            scrape.gauge(
                "baton.node.blocks", "Blocks of the KV pool", tags.and("state", state), count));
  }

  private void describeTransfer(TransferState transfer, Tags tags) {
    transfer
        .ucxOptions()
        .forEach((name, value) ->
            scrape.flag(
                "baton.node.ucx.option",
                "1 for each of the user's UCX_ variables",
                tags.and("name", name, "value", value),
                true));
    TransferState.Signals signals = transfer.signals();
    scrape.gauge(
        "baton.node.signals", "The size of the pool of completion signals", tags, signals.size());
    scrape.gauge("baton.node.signals.in.use", "Signals that copies hold", tags, signals.inUse());
    scrape.gauge("baton.node.signals.peak", "The most signals ever in use", tags, signals.peak());
  }
}
