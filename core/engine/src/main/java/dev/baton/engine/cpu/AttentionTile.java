package dev.baton.engine.cpu;

import static dev.baton.engine.cpu.Lanes.FLOATS;
import static dev.baton.engine.cpu.Lanes.INTS;
import static dev.baton.engine.cpu.Lanes.LANES;
import static dev.baton.engine.cpu.Lanes.SHORTS;
import static dev.baton.engine.cpu.Lanes.VECTOR_BYTES;
import static dev.baton.engine.cpu.Raw.MEMORY;
import static dev.baton.engine.cpu.Raw.ORDER;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.ZERO_EXTEND_S2I;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.ShortVector;

/** The one product behind both halves of attention: queries by keys, and weights by values. */
final class AttentionTile {
  static final int QUERIES = 4;
  static final int WIDTH = 2 * LANES;

  private AttentionTile() {}

  /**
   * For four rows q and {@link #WIDTH} columns c, adds factors[q][i] * kv[i][c] to sums[q][c] for
   * each i below {@code depth}, in order. {@code kv} is bfloat16, and strides are in bytes.
   */
  static void accumulate(
      long factors,
      long factorStride,
      long kv,
      long kvStride,
      int depth,
      long sums,
      long sumStride) {
    FloatVector a0 = FloatVector.fromMemorySegment(FLOATS, MEMORY, sums, ORDER);
    FloatVector a1 = FloatVector.fromMemorySegment(FLOATS, MEMORY, sums + VECTOR_BYTES, ORDER);
    FloatVector b0 = FloatVector.fromMemorySegment(FLOATS, MEMORY, sums + sumStride, ORDER);
    FloatVector b1 =
        FloatVector.fromMemorySegment(FLOATS, MEMORY, sums + sumStride + VECTOR_BYTES, ORDER);
    FloatVector c0 = FloatVector.fromMemorySegment(FLOATS, MEMORY, sums + 2 * sumStride, ORDER);
    FloatVector c1 =
        FloatVector.fromMemorySegment(FLOATS, MEMORY, sums + 2 * sumStride + VECTOR_BYTES, ORDER);
    FloatVector d0 = FloatVector.fromMemorySegment(FLOATS, MEMORY, sums + 3 * sumStride, ORDER);
    FloatVector d1 =
        FloatVector.fromMemorySegment(FLOATS, MEMORY, sums + 3 * sumStride + VECTOR_BYTES, ORDER);
    for (int i = 0; i < depth; i++) {
      long row = kv + i * kvStride;
      FloatVector low =
          ShortVector.fromMemorySegment(SHORTS, MEMORY, row, ORDER)
              .convertShape(ZERO_EXTEND_S2I, INTS, 0)
              .lanewise(LSHL, 16)
              .reinterpretAsFloats();
      FloatVector high =
          ShortVector.fromMemorySegment(SHORTS, MEMORY, row + 2L * LANES, ORDER)
              .convertShape(ZERO_EXTEND_S2I, INTS, 0)
              .lanewise(LSHL, 16)
              .reinterpretAsFloats();
      FloatVector factor = FloatVector.broadcast(FLOATS, Raw.get(factors, i));
      a0 = low.fma(factor, a0);
      a1 = high.fma(factor, a1);
      factor = FloatVector.broadcast(FLOATS, Raw.get(factors + factorStride, i));
      b0 = low.fma(factor, b0);
      b1 = high.fma(factor, b1);
      factor = FloatVector.broadcast(FLOATS, Raw.get(factors + 2 * factorStride, i));
      c0 = low.fma(factor, c0);
      c1 = high.fma(factor, c1);
      factor = FloatVector.broadcast(FLOATS, Raw.get(factors + 3 * factorStride, i));
      d0 = low.fma(factor, d0);
      d1 = high.fma(factor, d1);
    }
    a0.intoMemorySegment(MEMORY, sums, ORDER);
    a1.intoMemorySegment(MEMORY, sums + VECTOR_BYTES, ORDER);
    b0.intoMemorySegment(MEMORY, sums + sumStride, ORDER);
    b1.intoMemorySegment(MEMORY, sums + sumStride + VECTOR_BYTES, ORDER);
    c0.intoMemorySegment(MEMORY, sums + 2 * sumStride, ORDER);
    c1.intoMemorySegment(MEMORY, sums + 2 * sumStride + VECTOR_BYTES, ORDER);
    d0.intoMemorySegment(MEMORY, sums + 3 * sumStride, ORDER);
    d1.intoMemorySegment(MEMORY, sums + 3 * sumStride + VECTOR_BYTES, ORDER);
  }

  /** Clears what {@link #accumulate} adds to. */
  static void clear(long sums, long sumStride) {
    FloatVector zero = FloatVector.zero(FLOATS);
    for (int query = 0; query < QUERIES; query++) {
      zero.intoMemorySegment(MEMORY, sums + query * sumStride, ORDER);
      zero.intoMemorySegment(MEMORY, sums + query * sumStride + VECTOR_BYTES, ORDER);
    }
  }
}
