package dev.baton.bench.sim;

import dev.baton.protocol.Role;

/**
 * The nodes to simulate.
 *
 * @param blockSize in tokens
 * @param blockBytes sets only how long reads take: a simulated block is eight bytes
 * @param maxModelLength a prompt and its answer together; it must fit in every pool
 */
public record Fleet(
    Nodes prefill, Nodes decode, int blockSize, long blockBytes, int maxModelLength, Costs costs) {
  /** Token ids in a replay lie below this. */
  public static final int VOCABULARY = 32_768;

  /** The nodes of one role, all alike. */
  public record Nodes(int count, int blocks, int maxBatchTokens, int maxSequences) {}

  public Nodes of(Role role) {
    return role == Role.PREFILL ? prefill : decode;
  }
}
