package dev.baton.model;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** How a tensor's elements are stored, always little-endian. */
public enum DType {
  BF16(2),
  F16(2),
  F32(4);

  private final int bytes;

  DType(int bytes) {
    this.bytes = bytes;
  }

  public int bytes() {
    return bytes;
  }

  public float get(MemorySegment elements, long index) {
    return switch (this) {
      case F32 -> elements.getAtIndex(JAVA_FLOAT_UNALIGNED, index);
      case F16 -> Float.float16ToFloat(elements.getAtIndex(JAVA_SHORT_UNALIGNED, index));
      case BF16 -> Float.intBitsToFloat(elements.getAtIndex(JAVA_SHORT_UNALIGNED, index) << 16);
    };
  }

  /** Rounds to the nearest value, and a tie to the even one. */
  public void set(MemorySegment elements, long index, float value) {
    switch (this) {
      case F32 -> elements.setAtIndex(JAVA_FLOAT_UNALIGNED, index, value);
      case F16 -> elements.setAtIndex(JAVA_SHORT_UNALIGNED, index, Float.floatToFloat16(value));
      case BF16 -> {
        int bits = Float.floatToIntBits(value);
        int rounded = (bits + 0x7fff + ((bits >>> 16) & 1)) >>> 16;
        elements.setAtIndex(JAVA_SHORT_UNALIGNED, index, (short) rounded);
      }
    }
  }
}
