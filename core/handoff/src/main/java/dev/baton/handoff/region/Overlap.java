package dev.baton.handoff.region;

import dev.baton.transfer.Range;
import dev.baton.transfer.RangeList;
import java.util.ArrayList;
import java.util.List;

/** The bytes of every block that a peer's region and a local one both hold. */
record Overlap(Part remote, Part local) {
  /** Not above zero if they have none in common. */
  long bytes() {
    return Math.min(remote.to(), local.to()) - from();
  }

  /** What to read between the two regions, for ranges of whole blocks in the joined pools. */
  RangeList within(RangeList blocks, long blockBytes) {
    List<Range> ranges = new ArrayList<>();
    for (int i = 0; i < blocks.size(); i++) {
      long source = whole(blocks.remoteOffset(i), blockBytes);
      long target = whole(blocks.localOffset(i), blockBytes);
      for (long n = 0, count = whole(blocks.bytes(i), blockBytes); n < count; n++) {
        ranges.add(
            new Range(
                remote.offset(source + n, from()), local.offset(target + n, from()), bytes()));
      }
    }
    return RangeList.of(ranges);
  }

  private long from() {
    return Math.max(remote.from(), local.from());
  }

  private static long whole(long bytes, long blockBytes) {
    if (bytes % blockBytes != 0) {
      throw new IllegalArgumentException("a joined pool is read in whole blocks");
    }
    return bytes / blockBytes;
  }
}
