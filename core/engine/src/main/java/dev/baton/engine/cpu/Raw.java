package dev.baton.engine.cpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/**
 * Memory by address. Kernels go through one constant segment so that the JIT can drop its checks of
 * type, bounds and lifetime; {@link CpuBackend} makes those checks once for each pass instead.
 */
final class Raw {
  static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);
  static final ByteOrder ORDER = ByteOrder.LITTLE_ENDIAN;

  private Raw() {}

  static float get(long floats, int index) {
    return MEMORY.get(JAVA_FLOAT_UNALIGNED, floats + 4L * index);
  }

  static void set(long floats, int index, float value) {
    MEMORY.set(JAVA_FLOAT_UNALIGNED, floats + 4L * index, value);
  }

  static int getInt(long ints, int index) {
    return MEMORY.get(JAVA_INT_UNALIGNED, ints + 4L * index);
  }

  static void setInt(long ints, int index, int value) {
    MEMORY.set(JAVA_INT_UNALIGNED, ints + 4L * index, value);
  }

  static void fill(long floats, int from, int to, float value) {
    for (int i = from; i < to; i++) {
      set(floats, i, value);
    }
  }

  static void copy(long source, long target, int floats) {
    MemorySegment.copy(MEMORY, source, MEMORY, target, 4L * floats);
  }

  static short getShort(long shorts, int index) {
    return MEMORY.get(JAVA_SHORT_UNALIGNED, shorts + 2L * index);
  }

  /** Rounds to the nearest bfloat16, ties to even. */
  static void setBf16(long shorts, int index, float value) {
    int bits = Float.floatToRawIntBits(value);
    int rounded = (bits + 0x7fff + ((bits >>> 16) & 1)) >>> 16;
    MEMORY.set(JAVA_SHORT_UNALIGNED, shorts + 2L * index, (short) rounded);
  }
}
