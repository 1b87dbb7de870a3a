package dev.baton.handoff.pull;

import dev.baton.protocol.BlockRun;
import dev.baton.transfer.Range;
import java.util.ArrayList;
import java.util.List;

/** Maps the blocks that a lender announces to byte ranges in the blocks reserved for them. */
final class Destination {
  private final BlockRun reserved;
  private final long blockBytes;

  /** The lender has announced blocks [0, announced) of the prompt. */
  private int announced;

  Destination(BlockRun reserved, long blockBytes) {
    this.reserved = reserved;
    this.blockBytes = blockBytes;
  }

  /**
   * The ranges to read for those of the blocks that this node lacks.
   *
   * @throws IllegalArgumentException unless they are the prompt's next blocks
   */
  List<Range> rangesFor(BlockRun lent) {
    if (lent.first() != announced || lent.end() > reserved.end()) {
      throw new IllegalArgumentException(
          "it lent blocks [%d, %d) after %d of %d"
              .formatted(lent.first(), lent.end(), announced, reserved.end()));
    }
    announced = lent.end();
    List<Range> ranges = new ArrayList<>();
    for (int index = Math.max(lent.first(), reserved.first()); index < lent.end(); index++) {
      long remote = lent.blocks()[index - lent.first()];
      long local = reserved.blocks()[index - reserved.first()];
      ranges.add(new Range(remote * blockBytes, local * blockBytes, blockBytes));
    }
    return ranges;
  }

  boolean isCovered() {
    return announced == reserved.end();
  }
}
