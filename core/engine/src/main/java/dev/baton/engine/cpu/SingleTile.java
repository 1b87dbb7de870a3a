package dev.baton.engine.cpu;

import static dev.baton.engine.cpu.Lanes.FLOATS;
import static dev.baton.engine.cpu.Lanes.INTS;
import static dev.baton.engine.cpu.Lanes.PAIR_BYTES;
import static dev.baton.engine.cpu.Lanes.VECTOR_BYTES;
import static dev.baton.engine.cpu.Raw.MEMORY;
import static dev.baton.engine.cpu.Raw.ORDER;
import static jdk.incubator.vector.VectorOperators.AND;
import static jdk.incubator.vector.VectorOperators.LSHL;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/**
 * {@link ProductTile} for one token and whole rows of bfloat16, with the same bits. It waits for
 * memory, and the fewer instructions it has for each load, the more loads are under way.
 */
final class SingleTile {
  private SingleTile() {}

  static void multiply(long row0, long row1, long row2, long x, int steps, long sums) {
    FloatVector zero = FloatVector.zero(FLOATS);
    FloatVector a0 = zero, a1 = zero, a2 = zero;
    for (long at = 0; at != steps * VECTOR_BYTES / 2; at += VECTOR_BYTES, x += PAIR_BYTES) {
      FloatVector even = FloatVector.fromMemorySegment(FLOATS, MEMORY, x, ORDER);
      FloatVector odd = FloatVector.fromMemorySegment(FLOATS, MEMORY, x + VECTOR_BYTES, ORDER);
      IntVector bits = IntVector.fromMemorySegment(INTS, MEMORY, row0 + at, ORDER);
      a0 = bits.lanewise(LSHL, 16).reinterpretAsFloats().fma(even, a0);
      a0 = bits.lanewise(AND, 0xffff0000).reinterpretAsFloats().fma(odd, a0);
      bits = IntVector.fromMemorySegment(INTS, MEMORY, row1 + at, ORDER);
      a1 = bits.lanewise(LSHL, 16).reinterpretAsFloats().fma(even, a1);
      a1 = bits.lanewise(AND, 0xffff0000).reinterpretAsFloats().fma(odd, a1);
      bits = IntVector.fromMemorySegment(INTS, MEMORY, row2 + at, ORDER);
      a2 = bits.lanewise(LSHL, 16).reinterpretAsFloats().fma(even, a2);
      a2 = bits.lanewise(AND, 0xffff0000).reinterpretAsFloats().fma(odd, a2);
    }
    a0.intoMemorySegment(MEMORY, sums, ORDER);
    a1.intoMemorySegment(MEMORY, sums + VECTOR_BYTES, ORDER);
    a2.intoMemorySegment(MEMORY, sums + PAIR_BYTES, ORDER);
  }
}
