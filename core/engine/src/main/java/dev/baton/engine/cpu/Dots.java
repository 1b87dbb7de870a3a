package dev.baton.engine.cpu;

import static dev.baton.engine.cpu.Lanes.FLOATS;
import static dev.baton.engine.cpu.Lanes.LANES;
import static dev.baton.engine.cpu.Lanes.VECTOR_BYTES;
import static dev.baton.engine.cpu.Raw.MEMORY;
import static dev.baton.engine.cpu.Raw.ORDER;

import jdk.incubator.vector.FloatVector;

/**
 * Tiles of dot products with rows of floats. In every tile lane {@code l} of a sum takes elements
 * {@code l}, {@code l + LANES} and so on, in order and fused, so all tiles give the same bits.
 *
 * <p>Lengths are whole vectors and strides are in bytes. A tile stores its sums at {@code sums} as
 * one vector each, a token's rows side by side, for {@link Lanes#fold} to finish.
 */
final class Dots {
  static final int ROWS = 4;
  static final int TOKENS = 3;

  private Dots() {}

  /** Four rows by one token. */
  static void byOne(long w0, long rowStride, long x, int length, long sums) {
    long w1 = w0 + rowStride;
    long w2 = w1 + rowStride;
    long w3 = w2 + rowStride;
    FloatVector zero = FloatVector.zero(FLOATS);
    FloatVector a0 = zero, a1 = zero, a2 = zero, a3 = zero;
    for (int i = 0; i < length; i += LANES) {
      FloatVector a = FloatVector.fromMemorySegment(FLOATS, MEMORY, x + 4L * i, ORDER);
      a0 = FloatVector.fromMemorySegment(FLOATS, MEMORY, w0 + 4L * i, ORDER).fma(a, a0);
      a1 = FloatVector.fromMemorySegment(FLOATS, MEMORY, w1 + 4L * i, ORDER).fma(a, a1);
      a2 = FloatVector.fromMemorySegment(FLOATS, MEMORY, w2 + 4L * i, ORDER).fma(a, a2);
      a3 = FloatVector.fromMemorySegment(FLOATS, MEMORY, w3 + 4L * i, ORDER).fma(a, a3);
    }
    a0.intoMemorySegment(MEMORY, sums, ORDER);
    a1.intoMemorySegment(MEMORY, sums + VECTOR_BYTES, ORDER);
    a2.intoMemorySegment(MEMORY, sums + 2L * VECTOR_BYTES, ORDER);
    a3.intoMemorySegment(MEMORY, sums + 3L * VECTOR_BYTES, ORDER);
  }

  /** Four rows by three tokens, which fills AVX2's sixteen registers. */
  static void byThree(long w0, long rowStride, long xa, long xb, long xc, int length, long sums) {
    long w1 = w0 + rowStride;
    long w2 = w1 + rowStride;
    long w3 = w2 + rowStride;
    FloatVector zero = FloatVector.zero(FLOATS);
    FloatVector a0 = zero, a1 = zero, a2 = zero, a3 = zero;
    FloatVector b0 = zero, b1 = zero, b2 = zero, b3 = zero;
    FloatVector c0 = zero, c1 = zero, c2 = zero, c3 = zero;
    for (int i = 0; i < length; i += LANES) {
      FloatVector a = FloatVector.fromMemorySegment(FLOATS, MEMORY, xa + 4L * i, ORDER);
      FloatVector b = FloatVector.fromMemorySegment(FLOATS, MEMORY, xb + 4L * i, ORDER);
      FloatVector c = FloatVector.fromMemorySegment(FLOATS, MEMORY, xc + 4L * i, ORDER);
      FloatVector w = FloatVector.fromMemorySegment(FLOATS, MEMORY, w0 + 4L * i, ORDER);
      a0 = w.fma(a, a0);
      b0 = w.fma(b, b0);
      c0 = w.fma(c, c0);
      w = FloatVector.fromMemorySegment(FLOATS, MEMORY, w1 + 4L * i, ORDER);
      a1 = w.fma(a, a1);
      b1 = w.fma(b, b1);
      c1 = w.fma(c, c1);
      w = FloatVector.fromMemorySegment(FLOATS, MEMORY, w2 + 4L * i, ORDER);
      a2 = w.fma(a, a2);
      b2 = w.fma(b, b2);
      c2 = w.fma(c, c2);
      w = FloatVector.fromMemorySegment(FLOATS, MEMORY, w3 + 4L * i, ORDER);
      a3 = w.fma(a, a3);
      b3 = w.fma(b, b3);
      c3 = w.fma(c, c3);
    }
    a0.intoMemorySegment(MEMORY, sums, ORDER);
    a1.intoMemorySegment(MEMORY, sums + VECTOR_BYTES, ORDER);
    a2.intoMemorySegment(MEMORY, sums + 2L * VECTOR_BYTES, ORDER);
    a3.intoMemorySegment(MEMORY, sums + 3L * VECTOR_BYTES, ORDER);
    b0.intoMemorySegment(MEMORY, sums + 4L * VECTOR_BYTES, ORDER);
    b1.intoMemorySegment(MEMORY, sums + 5L * VECTOR_BYTES, ORDER);
    b2.intoMemorySegment(MEMORY, sums + 6L * VECTOR_BYTES, ORDER);
    b3.intoMemorySegment(MEMORY, sums + 7L * VECTOR_BYTES, ORDER);
    c0.intoMemorySegment(MEMORY, sums + 8L * VECTOR_BYTES, ORDER);
    c1.intoMemorySegment(MEMORY, sums + 9L * VECTOR_BYTES, ORDER);
    c2.intoMemorySegment(MEMORY, sums + 10L * VECTOR_BYTES, ORDER);
    c3.intoMemorySegment(MEMORY, sums + 11L * VECTOR_BYTES, ORDER);
  }
}
