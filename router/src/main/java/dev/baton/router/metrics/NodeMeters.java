package dev.baton.router.metrics;

import static java.util.Objects.requireNonNullElse;

import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.Capacity;
import dev.baton.protocol.Drafts;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.TransferState;
import dev.baton.protocol.cost.StepTimes;
import dev.baton.protocol.metrics.WeightLabels;
import dev.baton.protocol.role.RoleStatus;
import dev.baton.router.nodes.Breakers;
import dev.baton.routing.Routing;
import dev.baton.routing.cluster.Member;
import io.micrometer.core.instrument.Tags;
import java.util.List;
import java.util.Map;

/** A node's state and last status as meters. */
record NodeMeters(Readings readings, Breakers breakers) {
  void describe(Member member, Routing routing, Tags pool) {
    Tags address = pool.and("url", member.url().toString(), "role", member.role().toString());
    readings.oneOf(
        "baton.node.state",
        "1 for the state that a node is in",
        address,
        List.of(Member.State.values()),
        member.state());
    member
        .ifUp()
        .ifPresent(node -> {
          Tags boot = address.and("node", node.id());
          readings.flag(
              "baton.node.stalled",
              "1 if a node has work and is silent",
              boot,
              routing.isStalled(node.url()));
          readings.oneOf(
              "baton.node.breaker",
              "1 for the state of this router's breaker for a node",
              boot,
              Breakers.STATES,
              breakers.state(node.peer()));
          RoleStatus role = node.status().roleStatus();
          readings.flag(
              "baton.node.role",
              "1 for who set a node's role",
              boot.and("set_by", role.source().toString()),
              true);
          describeEngine(node.status(), boot);
          // A counter whose label changed would start a new series, and its rate would be wrong.
          describeTotals(node.status(), role.isFlexible() ? boot.and("role", "any") : boot);
          describeCapacity(node.status().capacity(), boot);
          describeBlocks(node.status().fullestPool(), boot);
          describeTransfer(node.status().transfer(), boot);
        });
  }

  private void describeEngine(NodeStatus node, Tags tags) {
    readings.flag(
        "baton.node.info",
        "A node's weights, device and transfer provider",
        tags.and("device", node.device(), "provider", node.transfer().provider())
            .and(WeightLabels.of(node)),
        true);
    readings.flag(
        "baton.node.kernel.fallback",
        "1 if portable GPU kernels stand in for tuned ones that failed",
        tags,
        node.kernelFallback());
    readings.gauge(
        "baton.node.requests.running", "Requests that hold blocks", tags, node.running());
    readings.gauge(
        "baton.node.requests.waiting",
        "Requests that wait for blocks or the batch",
        tags,
        node.waiting());
    readings.gauge(
        "baton.node.leases",
        "Leases that a node has granted and that are open",
        tags,
        node.leases());
  }

  private void describeTotals(NodeStatus node, Tags tags) {
    readings.counter(
        "baton.node.computed.prompt.tokens",
        "Tokens computed other than by decoding",
        tags,
        node.promptTokensComputed());
    readings.counter(
        "baton.node.generated.tokens",
        "Tokens that a node has drawn",
        tags,
        node.tokensGenerated());
    Drafts drafts = requireNonNullElse(node.drafts(), Drafts.NONE);
    readings.counter(
        "baton.node.draft.tokens", "Guessed tokens that were verified", tags, drafts.drafted());
    readings.counter(
        "baton.node.accepted.draft.tokens",
        "Guessed tokens that were right",
        tags,
        drafts.accepted());
    readings.counter(
        "baton.node.signal.wait.seconds",
        "All copies' waits for a signal",
        tags,
        node.transfer().signals().waitedSeconds());
  }

  private void describeCapacity(Capacity capacity, Tags tags) {
    readings.gauge(
        "baton.node.max.sequences", "Places in a node's batch", tags, capacity.maxSequences());
    StepTimes times = capacity.stepTimes();
    if (times != null) {
      readings.gauge(
          "baton.node.idle.step.seconds",
          "The time of a decode step with one stream",
          tags,
          times.idleStepMillis() / 1000);
    }
    readings.gauge(
        "baton.node.queued.prompt.tokens",
        "Prompt tokens that are yet to be computed",
        tags,
        capacity.queuedPromptTokens());
    readings.gauge(
        "baton.node.prefill.tokens.per.second",
        "The rate of recent passes with prompts",
        tags,
        capacity.prefillTokensPerSecond());
    readings.gauge(
        "baton.node.decode.step.seconds",
        "The time of recent passes that only decoded",
        tags,
        capacity.decodeStepSeconds());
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
            readings.gauge(
                "baton.node.blocks", "Blocks of the KV pool", tags.and("state", state), count));
  }

  private void describeTransfer(TransferState transfer, Tags tags) {
    transfer
        .ucxOptions()
        .forEach((name, value) ->
            readings.flag(
                "baton.node.ucx.option",
                "1 for each of the user's UCX_ variables",
                tags.and("name", name, "value", value),
                true));
    TransferState.Signals signals = transfer.signals();
    readings.gauge(
        "baton.node.signals", "The size of the pool of completion signals", tags, signals.size());
    readings.gauge("baton.node.signals.in.use", "Signals that copies hold", tags, signals.inUse());
    readings.gauge("baton.node.signals.peak", "The most signals ever in use", tags, signals.peak());
  }
}
