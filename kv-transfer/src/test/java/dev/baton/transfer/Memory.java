package dev.baton.transfer;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.device.Buffer;
import dev.baton.device.Stream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.List;

/** Fills and checks a buffer on any device. Every owner holds the same {@link #BYTES}. */
public record Memory(Buffer buffer) implements AutoCloseable {
  public static final int BYTES = 32 << 20;
  public static final Range ALL = new Range(0, 0, BYTES);

  /** Content in which a misplaced byte shows. */
  private static final MemorySegment PATTERN = pattern();

  /** 32 TiB, which outlasts any test even on a GPU. */
  static RangeList endless() {
    return RangeList.of(Collections.nCopies(1 << 20, ALL));
  }

  public static MemorySegment expected(long offset, long bytes) {
    return PATTERN.asSlice(offset, bytes);
  }

  public void fill() {
    write(PATTERN);
  }

  void clear(long bytes) {
    try (Arena arena = Arena.ofConfined()) {
      write(arena.allocate(bytes));
    }
  }

  /** -1 if it holds these ranges of an owner's memory, and zeros elsewhere. */
  public long firstWrongByte(List<Range> ranges) {
    try (Arena arena = Arena.ofConfined();
        Stream stream = buffer.device().newStream()) {
      MemorySegment expected = arena.allocate(buffer.bytes());
      for (Range range : ranges) {
        MemorySegment.copy(
            PATTERN, range.remoteOffset(), expected, range.localOffset(), range.bytes());
      }
      MemorySegment actual = arena.allocate(buffer.bytes());
      stream.download(buffer, 0, actual);
      stream.synchronize();
      return actual.mismatch(expected);
    }
  }

  @Override
  public void close() {
    buffer.close();
  }

  private void write(MemorySegment bytes) {
    try (Stream stream = buffer.device().newStream()) {
      stream.upload(bytes, buffer, 0);
      stream.synchronize();
    }
  }

  private static MemorySegment pattern() {
    long[] words = new long[BYTES / Long.BYTES];
    for (int i = 0; i < words.length; i++) {
      words[i] = (i + 1) * 0x9E3779B97F4A7C15L;
    }
    return Arena.global().allocateFrom(JAVA_LONG, words);
  }
}
