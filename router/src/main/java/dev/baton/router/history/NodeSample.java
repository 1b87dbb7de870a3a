package dev.baton.router.history;

import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Role;
import dev.baton.protocol.TransferState;
import org.jspecify.annotations.Nullable;

/** The part of a node's status that the figures are made from. */
record NodeSample(
    String id,
    Role role,
    BlockCounts blocks,
    long promptTokens,
    long generatedTokens,
    Point.@Nullable Signals signals) {

  static NodeSample of(NodeStatus node) {
    TransferState.Signals pool = node.transfer().signals();
    return new NodeSample(
        node.id(),
        node.role(),
        node.blocks(),
        node.promptTokensComputed(),
        node.tokensGenerated(),
        pool.size() == 0 ? null : new Point.Signals(pool.size(), pool.inUse(), pool.peak()));
  }
}
