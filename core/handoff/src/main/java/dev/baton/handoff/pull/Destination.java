package dev.baton.handoff.pull;

import dev.baton.engine.backend.KvLayout;
import dev.baton.protocol.BlockRun;
import dev.baton.transfer.Range;
import java.util.ArrayList;
import java.util.List;

/** Maps the blocks that a lender announces to byte ranges in the blocks reserved for them. */
final class Destination {
  private final KvLayout layout;
  private final List<BlockRun> reserved;

  /** For each group, the block of the prompt that the lender is to announce next. */
  private final int[] next;

  /** {@code reserved} has a run for each group. */
  Destination(KvLayout layout, int promptLength, List<BlockRun> reserved) {
    this.layout = layout;
    this.reserved = reserved;
    next =
        layout.groups().stream()
            .mapToInt(group -> group.firstKept(promptLength, layout.blockSize()))
            .toArray();
  }

  /**
   * The ranges to read for those of the blocks that this node lacks.
   *
   * @throws IllegalArgumentException unless they are the next blocks that one of the groups needs
   */
  List<Range> rangesFor(BlockRun lent) {
    int group = lent.group();
    if (group < 0 || group >= next.length) {
      throw new IllegalArgumentException("it lent blocks of the unknown cache group " + group);
    }
    BlockRun own = reserved.get(group);
    if (lent.first() != next[group] || lent.end() > own.end()) {
      throw new IllegalArgumentException(
          "it lent blocks [%d, %d) after %d of %d"
              .formatted(lent.first(), lent.end(), next[group], own.end()));
    }
    next[group] = lent.end();
    long bytes = layout.groups().get(group).blockBytes();
    List<Range> ranges = new ArrayList<>();
    for (int index = Math.max(lent.first(), own.first()); index < lent.end(); index++) {
      ranges.add(
          new Range(
              layout.offset(group, lent.block(index)),
              layout.offset(group, own.block(index)),
              bytes));
    }
    return ranges;
  }

  /** Every block that may be read into, with its own offset as the remote one. */
  List<Range> whole() {
    List<Range> ranges = new ArrayList<>();
    for (BlockRun run : reserved) {
      long bytes = layout.groups().get(run.group()).blockBytes();
      for (int block : run.blocks()) {
        long offset = layout.offset(run.group(), block);
        ranges.add(new Range(offset, offset, bytes));
      }
    }
    return ranges;
  }

  boolean isCovered() {
    return reserved.stream().allMatch(run -> next[run.group()] == run.end());
  }
}
