package dev.baton.transfer.read;

import dev.baton.transfer.Range;
import dev.baton.transfer.TransferException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;

/** Prepares a caller's ranges for copying. */
final class Ranges {
  private Ranges() {}

  static void check(List<Range> ranges, long remoteBytes, long localBytes) {
    for (Range range : ranges) {
      if (range.bytes() > remoteBytes - range.remoteOffset()) {
        throw new TransferException(range + " ends past the peer's " + remoteBytes + " bytes");
      }
      if (range.bytes() > localBytes - range.localOffset()) {
        throw new TransferException(range + " ends past the local " + localBytes + " bytes");
      }
    }
  }

  /** Joins ranges that are neighbours on both sides, in whatever order they were given. */
  static Deque<Range> merge(List<Range> ranges) {
    Range[] sorted = ranges.toArray(new Range[0]);
    Arrays.sort(sorted, Comparator.comparingLong(Range::localOffset));
    Deque<Range> merged = new ArrayDeque<>(sorted.length);
    for (Range range : sorted) {
      Range last = merged.peekLast();
      if (last != null
          && last.remoteOffset() + last.bytes() == range.remoteOffset()
          && last.localOffset() + last.bytes() == range.localOffset()) {
        merged.removeLast();
        merged.add(
            new Range(last.remoteOffset(), last.localOffset(), last.bytes() + range.bytes()));
      } else {
        merged.add(range);
      }
    }
    return merged;
  }
}
