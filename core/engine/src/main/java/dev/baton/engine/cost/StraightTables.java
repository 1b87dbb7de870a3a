package dev.baton.engine.cost;

import dev.baton.engine.backend.KvLayout;
import java.util.stream.IntStream;

/** Block tables for measurements that drive a back end without a scheduler. */
public final class StraightTables {
  private StraightTables() {}

  /**
   * The tables of one of several sequences of so many tokens, which lie one after another in each
   * pool. A windowed group's pool may be smaller than that, and is then used as a ring.
   */
  public static int[][] of(KvLayout layout, int sequence, int tokens) {
    int each = layout.blocksFor(tokens);
    return layout.groups().stream()
        .map(group ->
            IntStream.range(sequence * each, (sequence + 1) * each)
                .map(block -> block % group.blocks())
                .toArray())
        .toArray(int[][]::new);
  }
}
