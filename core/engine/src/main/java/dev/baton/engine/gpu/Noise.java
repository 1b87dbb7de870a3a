package dev.baton.engine.gpu;

import dev.baton.device.Precision;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.SplittableRandom;

/** Made-up 16-bit values within 1, and their way back to floats. */
record Noise(Precision precision, SplittableRandom random) {
  Noise(Precision precision) {
    this(precision, new SplittableRandom(1));
  }

  MemorySegment of(long bytes) {
    MemorySegment values = Arena.ofAuto().allocate(bytes, Short.BYTES);
    for (long i = 0; i < bytes / Short.BYTES; i++) {
      float value = random.nextFloat(-1, 1);
      values.setAtIndex(
          ValueLayout.JAVA_SHORT,
          i,
          precision == Precision.F16
              ? Float.floatToFloat16(value)
              : (short) (Float.floatToRawIntBits(value) >> 16));
    }
    return values;
  }

  float[] widen(MemorySegment halves) {
    float[] values = new float[(int) (halves.byteSize() / Short.BYTES)];
    for (int i = 0; i < values.length; i++) {
      short bits = halves.getAtIndex(ValueLayout.JAVA_SHORT, i);
      values[i] =
          precision == Precision.F16
              ? Float.float16ToFloat(bits)
              : Float.intBitsToFloat(bits << 16);
    }
    return values;
  }
}
