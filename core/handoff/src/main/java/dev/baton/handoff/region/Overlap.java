package dev.baton.handoff.region;

import dev.baton.transfer.Range;
import dev.baton.transfer.RangeList;
import java.util.ArrayList;
import java.util.List;

/** The bytes of every row that a peer's region and a local one both hold. */
record Overlap(Part remote, Part local) {
  /** Not above zero if they have none in common. */
  long bytes() {
    return Math.min(remote.to(), local.to()) - from();
  }

  /** What to read between the two regions, for ranges of blocks in the joined pools. */
  RangeList within(RangeList blocks, long rowBytes) {
    List<Range> ranges = new ArrayList<>();
    for (int i = 0; i < blocks.size(); i++) {
      long start = blocks.localOffset(i);
      long end = start + blocks.bytes(i);
      long shift = blocks.remoteOffset(i) - start;
      if (shift % rowBytes != 0) {
        throw new IllegalArgumentException("a block is read into one of the same group");
      }
      for (long row = start / rowBytes; row * rowBytes < end; row++) {
        long first = Math.max(from(), start - row * rowBytes);
        long bytes = Math.min(from() + bytes(), end - row * rowBytes) - first;
        if (bytes > 0) {
          ranges.add(
              new Range(
                  remote.offset(row + shift / rowBytes, first), local.offset(row, first), bytes));
        }
      }
    }
    return RangeList.of(ranges);
  }

  private long from() {
    return Math.max(remote.from(), local.from());
  }
}
