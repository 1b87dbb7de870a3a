package dev.baton.transfer;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Ranges prepared for reading: in local order, with those that are neighbours on both sides merged.
 * It is immutable, and can be read any number of times on any link.
 */
public final class RangeList {
  private final long[] remote;
  private final long[] local;

  /** Range {@code i} is bytes [starts[i], starts[i + 1]) of the whole. */
  private final long[] starts;

  private int size;
  private long remoteEnd;
  private long localEnd;

  private RangeList(Range[] sorted) {
    remote = new long[sorted.length];
    local = new long[sorted.length];
    starts = new long[sorted.length + 1];
    for (Range range : sorted) {
      if (!continuesLast(range)) {
        remote[size] = range.remoteOffset();
        local[size] = range.localOffset();
        starts[size + 1] = starts[size];
        size++;
      }
      starts[size] = Math.addExact(starts[size], range.bytes());
      remoteEnd = Math.max(remoteEnd, range.remoteOffset() + range.bytes());
      localEnd = Math.max(localEnd, range.localOffset() + range.bytes());
    }
  }

  public static RangeList of(List<Range> ranges) {
    return of(ranges.toArray(new Range[0]));
  }

  public static RangeList of(Range... ranges) {
    Range[] sorted = ranges.clone();
    Arrays.sort(sorted, Comparator.comparingLong(Range::localOffset));
    return new RangeList(sorted);
  }

  public int size() {
    return size;
  }

  public long remoteOffset(int index) {
    return remote[index];
  }

  public long localOffset(int index) {
    return local[index];
  }

  public long bytes(int index) {
    return starts[index + 1] - starts[index];
  }

  public long bytes() {
    return starts[size];
  }

  /** The bytes of the ranges before this one. {@code index} may be the size. */
  public long bytesBefore(int index) {
    return starts[index];
  }

  /** The range that holds this byte of the whole. */
  public int indexOfByte(long position) {
    int found = Arrays.binarySearch(starts, 0, size, position);
    return found >= 0 ? found : -found - 2;
  }

  /** Writes whole ranges in the layout of {@link dev.baton.device.Copies#writeTable}. */
  public void writeTable(int first, int count, MemorySegment table) {
    long column = (long) count * Long.BYTES;
    MemorySegment.copy(remote, first, table, JAVA_LONG, 0, count);
    MemorySegment.copy(local, first, table, JAVA_LONG, column, count);
    MemorySegment.copy(starts, first, table, JAVA_LONG, 2 * column, count + 1);
  }

  /**
   * Checks the ranges against the sizes of the two memories.
   *
   * @throws TransferException if one ends past either
   */
  public void checkWithin(long remoteBytes, long localBytes) {
    if (remoteEnd > remoteBytes) {
      throw new TransferException(
          Fault.REFUSED,
          "a range ends at %s, past the peer's %s bytes".formatted(remoteEnd, remoteBytes));
    }
    if (localEnd > localBytes) {
      throw new TransferException(
          Fault.REFUSED,
          "a range ends at %s, past the local %s bytes".formatted(localEnd, localBytes));
    }
  }

  private boolean continuesLast(Range range) {
    int last = size - 1;
    return size > 0
        && remote[last] + bytes(last) == range.remoteOffset()
        && local[last] + bytes(last) == range.localOffset();
  }
}
