package dev.baton.device;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;

/** Runs of bytes to copy, as offsets into a source and a target buffer. */
public interface Copies {
  int count();

  long sourceOffset(int index);

  long targetOffset(int index);

  long bytes(int index);

  /**
   * Writes {@code count} of them as three arrays of longs: source offsets, target offsets, and
   * {@code count + 1} running totals of bytes from any origin. Whoever already keeps such arrays
   * can do this many times faster.
   */
  default void writeTable(int first, int count, MemorySegment table) {
    long total = 0;
    table.setAtIndex(JAVA_LONG, 2L * count, total);
    for (int i = 0; i < count; i++) {
      total += bytes(first + i);
      table.setAtIndex(JAVA_LONG, i, sourceOffset(first + i));
      table.setAtIndex(JAVA_LONG, (long) count + i, targetOffset(first + i));
      table.setAtIndex(JAVA_LONG, 2L * count + i + 1, total);
    }
  }
}
