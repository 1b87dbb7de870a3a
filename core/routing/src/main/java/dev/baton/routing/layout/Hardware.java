package dev.baton.routing.layout;

import static java.util.Objects.requireNonNull;

import dev.baton.protocol.LatencyLimits;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.PoolStatus;
import dev.baton.protocol.Traffic.Rates;
import dev.baton.protocol.cost.StepTimes;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * The two nodes that stand for all. Each has lately done the most of its kind of work, and so has
 * learned its cost best.
 */
record Hardware(NodeStatus prefill, NodeStatus decode) {
  /** Of a pool. A fuller one preempts. */
  private static final double USABLE_BLOCKS = 0.9;

  /** Every node must have step times. */
  static Hardware of(List<NodeStatus> nodes) {
    return new Hardware(busiest(nodes, Rates::promptTokens), busiest(nodes, Rates::outputTokens));
  }

  LatencyLimits limits() {
    return decode.capacity().traffic().limits();
  }

  StepTimes decodeTimes() {
    return requireNonNull(decode.capacity().stepTimes());
  }

  int maxRows() {
    return decode.capacity().maxBatchTokens();
  }

  int maxSequences() {
    return decode.capacity().maxSequences();
  }

  /** In full passes. */
  double prefillTokensPerSecond(int position) {
    StepTimes times = requireNonNull(prefill.capacity().stepTimes());
    int rows = Math.max(1, prefill.capacity().maxBatchTokens());
    return 1e3 / (times.rowsMillis(rows, 0) / rows + times.promptAttention().millis(position));
  }

  /** In a decode node's batch and in its pools. */
  int streamsThatFit(int context) {
    int blocks = context / decode.fingerprint().blockSize() + 1;
    double streams = maxSequences();
    for (PoolStatus pool : decode.pools()) {
      streams = Math.min(streams, USABLE_BLOCKS * pool.blocks().total() / pool.inWindow(blocks, 1));
    }
    return (int) Math.max(1, streams);
  }

  private static NodeStatus busiest(List<NodeStatus> nodes, ToDoubleFunction<Rates> work) {
    return Collections.max(
        nodes,
        Comparator.<NodeStatus>comparingDouble(
                node -> work.applyAsDouble(node.capacity().traffic().rates().get(1)))
            .thenComparing(NodeStatus::id));
  }
}
