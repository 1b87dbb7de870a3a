package dev.baton.engine.cpu;

import static dev.baton.engine.cpu.Lanes.FLOATS;
import static dev.baton.engine.cpu.Lanes.LANES;
import static dev.baton.engine.cpu.Raw.MEMORY;
import static dev.baton.engine.cpu.Raw.ORDER;
import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.MAX;

import jdk.incubator.vector.FloatVector;

/** Kernels over one row of floats. */
final class RowMath {
  private static final float LOG2_E = 1.442695f;
  private static final float LN2_HIGH = 355f / 512;
  private static final float LN2_LOW = -2.1219444e-4f;

  /** Adding it rounds a small float to an integer n, and leaves n + 127 in the lowest bits. */
  private static final float ROUNDER = 0x1.8p23f + 127;

  /** Far enough from the smallest normal float that products with a result are not subnormal. */
  private static final float LEAST_EXPONENT = -64;

  private static final float GREATEST_EXPONENT = 64;

  private RowMath() {}

  /** Adds {@code factor} times the source. */
  static void add(long target, long source, float factor, int count) {
    int whole = count & -LANES;
    FloatVector factors = FloatVector.broadcast(FLOATS, factor);
    for (int i = 0; i < whole; i += LANES) {
      FloatVector.fromMemorySegment(FLOATS, MEMORY, source + 4L * i, ORDER)
          .fma(factors, FloatVector.fromMemorySegment(FLOATS, MEMORY, target + 4L * i, ORDER))
          .intoMemorySegment(MEMORY, target + 4L * i, ORDER);
    }
    for (int i = whole; i < count; i++) {
      Raw.set(target, i, Math.fma(Raw.get(source, i), factor, Raw.get(target, i)));
    }
  }

  /** {@code spare} is room for one vector. The target may be the source. */
  static void rmsNorm(
      long source, long weights, long target, int count, float epsilon, long spare) {
    int whole = count & -LANES;
    FloatVector squares = FloatVector.zero(FLOATS);
    for (int i = 0; i < whole; i += LANES) {
      FloatVector x = FloatVector.fromMemorySegment(FLOATS, MEMORY, source + 4L * i, ORDER);
      squares = x.fma(x, squares);
    }
    squares.intoMemorySegment(MEMORY, spare, ORDER);
    float sum = Lanes.sum(spare);
    for (int i = whole; i < count; i++) {
      sum += Raw.get(source, i) * Raw.get(source, i);
    }
    scale(source, 1 / (float) Math.sqrt(sum / count + epsilon), weights, target, count);
  }

  private static void scale(long source, float factor, long weights, long target, int count) {
    int whole = count & -LANES;
    for (int i = 0; i < whole; i += LANES) {
      FloatVector.fromMemorySegment(FLOATS, MEMORY, source + 4L * i, ORDER)
          .mul(factor)
          .mul(FloatVector.fromMemorySegment(FLOATS, MEMORY, weights + 4L * i, ORDER))
          .intoMemorySegment(MEMORY, target + 4L * i, ORDER);
    }
    for (int i = whole; i < count; i++) {
      Raw.set(target, i, Raw.get(source, i) * factor * Raw.get(weights, i));
    }
  }

  static void times(long source, float factor, long target, int count) {
    for (int i = 0; i < count; i++) {
      Raw.set(target, i, Raw.get(source, i) * factor);
    }
  }

  /** Over whole vectors. */
  static float max(long source, int length) {
    FloatVector max = FloatVector.broadcast(FLOATS, Float.NEGATIVE_INFINITY);
    for (int i = 0; i < length; i += LANES) {
      FloatVector x = FloatVector.fromMemorySegment(FLOATS, MEMORY, source + 4L * i, ORDER);
      max = max.blend(x, max.lt(x));
    }
    return max.reduceLanes(MAX);
  }

  /** Over whole vectors; trailing zeros change nothing. {@code spare} is room for one vector. */
  static float sum(long source, int length, long spare) {
    FloatVector sum = FloatVector.zero(FLOATS);
    for (int i = 0; i < length; i += LANES) {
      sum = sum.add(FloatVector.fromMemorySegment(FLOATS, MEMORY, source + 4L * i, ORDER));
    }
    sum.intoMemorySegment(MEMORY, spare, ORDER);
    return Lanes.sum(spare);
  }

  /**
   * Sets {@code target} to exp((source - shift) / divisor), over whole vectors. It gives 0 below an
   * exponent of -64 and stops growing at 64. The argument is split as n ln 2 + r, and exp(r) is a
   * Taylor series.
   */
  static void exp(long source, float shift, float divisor, long target, int length) {
    for (int i = 0; i < length; i += LANES) {
      FloatVector raw =
          FloatVector.fromMemorySegment(FLOATS, MEMORY, source + 4L * i, ORDER)
              .sub(shift)
              .div(divisor);
      FloatVector x = raw.blend(GREATEST_EXPONENT, raw.compare(GT, GREATEST_EXPONENT));
      FloatVector rounded = x.fma(LOG2_E, ROUNDER);
      FloatVector n = rounded.sub(ROUNDER);
      FloatVector r = n.fma(FloatVector.broadcast(FLOATS, -LN2_HIGH), x);
      r = n.fma(FloatVector.broadcast(FLOATS, -LN2_LOW), r);
      FloatVector series = r.fma(1f / 720, 1f / 120);
      series = series.fma(r, FloatVector.broadcast(FLOATS, 1f / 24));
      series = series.fma(r, FloatVector.broadcast(FLOATS, 1f / 6));
      series = series.fma(r, FloatVector.broadcast(FLOATS, 1f / 2));
      series = series.fma(r, FloatVector.broadcast(FLOATS, 1f));
      series = series.fma(r, FloatVector.broadcast(FLOATS, 1f));
      FloatVector power = rounded.reinterpretAsInts().lanewise(LSHL, 23).reinterpretAsFloats();
      series
          .mul(power)
          .blend(0f, x.lt(LEAST_EXPONENT))
          .intoMemorySegment(MEMORY, target + 4L * i, ORDER);
    }
  }
}
