package dev.baton.bench.sim;

import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvGroup;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.PoolSizes;
import dev.baton.protocol.Role;
import java.util.ArrayList;
import java.util.List;

/**
 * The nodes to simulate.
 *
 * @param blockSize in tokens
 * @param groups the model's cache groups. Their bytes set only how long reads take: a simulated
 *     block is eight bytes. The first has a node's blocks, and another that is unsized gets as many
 *     as on a real node
 * @param maxModelLength a prompt and its answer together; it must fit in every pool
 * @param flexible how many of the decode nodes leave their role to the cluster
 */
public record Fleet(
    Nodes prefill,
    Nodes decode,
    int blockSize,
    List<KvGroup> groups,
    int maxModelLength,
    Costs costs,
    int flexible) {

  /** Token ids in a replay lie below this. */
  public static final int VOCABULARY = 32_768;

  /** The nodes of one role, all alike. */
  public record Nodes(int count, int blocks, int maxBatchTokens, int maxSequences) {}

  /** With every role pinned. */
  public Fleet(
      Nodes prefill,
      Nodes decode,
      int blockSize,
      List<KvGroup> groups,
      int maxModelLength,
      Costs costs) {
    this(prefill, decode, blockSize, groups, maxModelLength, costs, 0);
  }

  /** For a model without windows. */
  public Fleet(
      Nodes prefill,
      Nodes decode,
      int blockSize,
      long blockBytes,
      int maxModelLength,
      Costs costs) {
    this(
        prefill,
        decode,
        blockSize,
        List.of(KvGroup.unsized(null, blockBytes)),
        maxModelLength,
        costs);
  }

  public Fleet withFlexible(int count) {
    return new Fleet(prefill, decode, blockSize, groups, maxModelLength, costs, count);
  }

  /** Whether the node that starts so leaves its role to the cluster. */
  public boolean isFlexible(Role role, int index) {
    return role == Role.DECODE && index < flexible;
  }

  public KvLayout layout(Role role) {
    Nodes nodes = of(role);
    List<KvGroup> sized = new ArrayList<>(groups);
    sized.set(0, groups.getFirst().withBlocks(nodes.blocks));
    if (sized.stream().anyMatch(group -> group.blocks() == 0)) {
      BackendSettings settings =
          new BackendSettings(
              blockSize,
              nodes.blocks,
              1,
              nodes.maxBatchTokens,
              nodes.maxSequences,
              maxModelLength,
              1);
      sized = new PoolSizes(groups, settings).within(Long.MAX_VALUE, nodes.blocks);
    }
    return new KvLayout("digest", blockSize, sized);
  }

  public Nodes of(Role role) {
    return role == Role.PREFILL ? prefill : decode;
  }
}
