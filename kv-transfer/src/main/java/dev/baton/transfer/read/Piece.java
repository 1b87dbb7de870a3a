package dev.baton.transfer.read;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.device.Copies;
import dev.baton.transfer.RangeList;
import java.lang.foreign.MemorySegment;

/**
 * Bytes [from, to) of a read's ranges laid end to end. Whoever takes it from a {@link ReadQueue}
 * must hand it back once it has stopped.
 */
public final class Piece implements Copies {
  final Read read;
  private final RangeList ranges;
  private final long from;
  private final long to;
  private final int first;
  private final int count;

  Piece(Read read, long from, long maxBytes, int maxRanges) {
    this.read = read;
    this.from = from;
    ranges = read.ranges;
    first = ranges.indexOfByte(from);
    to = Math.min(from + maxBytes, ranges.bytesBefore(Math.min(ranges.size(), first + maxRanges)));
    count = ranges.indexOfByte(to - 1) + 1 - first;
  }

  public Region region() {
    return read.region;
  }

  public long bytes() {
    return to - from;
  }

  @Override
  public int count() {
    return count;
  }

  @Override
  public long sourceOffset(int index) {
    return ranges.remoteOffset(first + index) + skipped(index);
  }

  @Override
  public long targetOffset(int index) {
    return ranges.localOffset(first + index) + skipped(index);
  }

  @Override
  public long bytes(int index) {
    return Math.min(to, ranges.bytesBefore(first + index + 1))
        - Math.max(from, ranges.bytesBefore(first + index));
  }

  @Override
  public void writeTable(int start, int entries, MemorySegment table) {
    ranges.writeTable(first + start, entries, table);
    // The piece may begin and end within a range.
    table.setAtIndex(JAVA_LONG, 0, sourceOffset(start));
    table.setAtIndex(JAVA_LONG, entries, targetOffset(start));
    table.setAtIndex(JAVA_LONG, 2L * entries, Math.max(from, ranges.bytesBefore(first + start)));
    table.setAtIndex(
        JAVA_LONG, 3L * entries, Math.min(to, ranges.bytesBefore(first + start + entries)));
  }

  private long skipped(int index) {
    return index == 0 ? from - ranges.bytesBefore(first) : 0;
  }
}
