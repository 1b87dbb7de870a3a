package dev.baton.device.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.device.Grid;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** cuda.h's {@code CUlaunchConfig} and {@code CUlaunchAttribute}. Offsets are in bytes. */
final class LaunchConfig {
  static final int BYTES = 56;
  static final int STREAM = 32;
  static final int ATTRIBUTES = 40;
  static final int ATTRIBUTE_COUNT = 48;

  static final int ATTRIBUTE_BYTES = 72;
  static final int ATTRIBUTE_VALUE = 8;
  static final int PROGRAMMATIC_SERIALIZATION = 6;

  private LaunchConfig() {}

  static MemorySegment overlapping(Arena arena, Grid grid, int sharedBytes, long stream) {
    MemorySegment attribute = arena.allocate(ATTRIBUTE_BYTES, Long.BYTES);
    attribute.set(JAVA_INT, 0, PROGRAMMATIC_SERIALIZATION);
    attribute.set(JAVA_INT, ATTRIBUTE_VALUE, 1);

    MemorySegment config = arena.allocate(BYTES, Long.BYTES);
    int[] extents = {grid.x(), grid.y(), 1, grid.threads(), 1, 1, sharedBytes};
    config.copyFrom(MemorySegment.ofArray(extents));
    config.set(JAVA_LONG, STREAM, stream);
    config.set(JAVA_LONG, ATTRIBUTES, attribute.address());
    config.set(JAVA_INT, ATTRIBUTE_COUNT, 1);
    return config;
  }
}
