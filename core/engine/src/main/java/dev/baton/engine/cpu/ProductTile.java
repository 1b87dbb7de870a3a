package dev.baton.engine.cpu;

import static dev.baton.engine.cpu.Lanes.FLOATS;
import static dev.baton.engine.cpu.Lanes.INTS;
import static dev.baton.engine.cpu.Lanes.VECTOR_BYTES;
import static dev.baton.engine.cpu.Raw.MEMORY;
import static dev.baton.engine.cpu.Raw.ORDER;
import static jdk.incubator.vector.VectorOperators.AND;
import static jdk.incubator.vector.VectorOperators.LSHL;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorSpecies;

/**
 * Dot products of three rows of weights with a few tokens, held in registers.
 *
 * <p>One method serves every size of tile and type of weight, since the JIT's time on each method
 * is part of a node's start-up.
 */
final class ProductTile {
  static final int ROWS = 3;

  /** As many as AVX-512's 32 registers hold, or the 16 of narrower processors. */
  static final int TOKENS = VECTOR_BYTES == 64 ? 8 : 3;

  /** The sums of one token: a vector for each row, whose lanes are still to be added up. */
  static final long TOKEN_BYTES = ROWS * VECTOR_BYTES;

  /** {@link #accumulate} loads the sums of eight tokens, however few it uses. */
  static final int LOADED_FLOATS = 8 * ROWS * Lanes.LANES;

  private ProductTile() {}

  /**
   * The size of tile that takes so many tokens. The JIT gives each of up to four sizes a loop of
   * its own, and with more it would spill sums to the stack.
   */
  static int sizeFor(int tokens) {
    return Math.min(TOKENS, Integer.highestOneBit(2 * tokens - 1));
  }

  /**
   * Takes the sums at {@code from}, adds {@code steps} vectors of products to each in order, and
   * stores them at {@code to}. The weights are bfloat16 or floats, and {@code x} is laid out to
   * match by {@link PackedTokens}.
   *
   * @param tokens a result of {@link #sizeFor}
   */
  static void accumulate(
      long row0,
      long row1,
      long row2,
      boolean bf16,
      long x,
      int tokens,
      int steps,
      long from,
      long to) {
    // The first-tier JIT cannot see through this species or the type Vector. It would otherwise
    // inline every load and store, give up on the size, and never pass the method on.
    VectorSpecies<Float> floats = FloatVector.zero(FLOATS).species();
    Vector<Float> a0 = floats.fromMemorySegment(MEMORY, from, ORDER);
    Vector<Float> a1 = floats.fromMemorySegment(MEMORY, from + VECTOR_BYTES, ORDER);
    Vector<Float> a2 = floats.fromMemorySegment(MEMORY, from + 2 * VECTOR_BYTES, ORDER);
    Vector<Float> b0 = floats.fromMemorySegment(MEMORY, from + 3 * VECTOR_BYTES, ORDER);
    Vector<Float> b1 = floats.fromMemorySegment(MEMORY, from + 4 * VECTOR_BYTES, ORDER);
    Vector<Float> b2 = floats.fromMemorySegment(MEMORY, from + 5 * VECTOR_BYTES, ORDER);
    Vector<Float> c0 = floats.fromMemorySegment(MEMORY, from + 6 * VECTOR_BYTES, ORDER);
    Vector<Float> c1 = floats.fromMemorySegment(MEMORY, from + 7 * VECTOR_BYTES, ORDER);
    Vector<Float> c2 = floats.fromMemorySegment(MEMORY, from + 8 * VECTOR_BYTES, ORDER);
    Vector<Float> d0 = floats.fromMemorySegment(MEMORY, from + 9 * VECTOR_BYTES, ORDER);
    Vector<Float> d1 = floats.fromMemorySegment(MEMORY, from + 10 * VECTOR_BYTES, ORDER);
    Vector<Float> d2 = floats.fromMemorySegment(MEMORY, from + 11 * VECTOR_BYTES, ORDER);
    Vector<Float> e0 = floats.fromMemorySegment(MEMORY, from + 12 * VECTOR_BYTES, ORDER);
    Vector<Float> e1 = floats.fromMemorySegment(MEMORY, from + 13 * VECTOR_BYTES, ORDER);
    Vector<Float> e2 = floats.fromMemorySegment(MEMORY, from + 14 * VECTOR_BYTES, ORDER);
    Vector<Float> f0 = floats.fromMemorySegment(MEMORY, from + 15 * VECTOR_BYTES, ORDER);
    Vector<Float> f1 = floats.fromMemorySegment(MEMORY, from + 16 * VECTOR_BYTES, ORDER);
    Vector<Float> f2 = floats.fromMemorySegment(MEMORY, from + 17 * VECTOR_BYTES, ORDER);
    Vector<Float> g0 = floats.fromMemorySegment(MEMORY, from + 18 * VECTOR_BYTES, ORDER);
    Vector<Float> g1 = floats.fromMemorySegment(MEMORY, from + 19 * VECTOR_BYTES, ORDER);
    Vector<Float> g2 = floats.fromMemorySegment(MEMORY, from + 20 * VECTOR_BYTES, ORDER);
    Vector<Float> h0 = floats.fromMemorySegment(MEMORY, from + 21 * VECTOR_BYTES, ORDER);
    Vector<Float> h1 = floats.fromMemorySegment(MEMORY, from + 22 * VECTOR_BYTES, ORDER);
    Vector<Float> h2 = floats.fromMemorySegment(MEMORY, from + 23 * VECTOR_BYTES, ORDER);
    for (long at = 0; at != steps * VECTOR_BYTES; at += VECTOR_BYTES, x += tokens * VECTOR_BYTES) {
      FloatVector w0, w1, w2;
      if (bf16) {
        long pairs = (at >> 1) & -VECTOR_BYTES;
        IntVector bits0 = IntVector.fromMemorySegment(INTS, MEMORY, row0 + pairs, ORDER);
        IntVector bits1 = IntVector.fromMemorySegment(INTS, MEMORY, row1 + pairs, ORDER);
        IntVector bits2 = IntVector.fromMemorySegment(INTS, MEMORY, row2 + pairs, ORDER);
        if ((at & VECTOR_BYTES) == 0) {
          w0 = bits0.lanewise(LSHL, 16).reinterpretAsFloats();
          w1 = bits1.lanewise(LSHL, 16).reinterpretAsFloats();
          w2 = bits2.lanewise(LSHL, 16).reinterpretAsFloats();
        } else {
          w0 = bits0.lanewise(AND, 0xffff0000).reinterpretAsFloats();
          w1 = bits1.lanewise(AND, 0xffff0000).reinterpretAsFloats();
          w2 = bits2.lanewise(AND, 0xffff0000).reinterpretAsFloats();
        }
      } else {
        w0 = FloatVector.fromMemorySegment(FLOATS, MEMORY, row0 + at, ORDER);
        w1 = FloatVector.fromMemorySegment(FLOATS, MEMORY, row1 + at, ORDER);
        w2 = FloatVector.fromMemorySegment(FLOATS, MEMORY, row2 + at, ORDER);
      }
      Vector<Float> y = floats.fromMemorySegment(MEMORY, x, ORDER);
      a0 = w0.fma(y, a0);
      a1 = w1.fma(y, a1);
      a2 = w2.fma(y, a2);
      if (tokens == 1) {
        continue;
      }
      y = floats.fromMemorySegment(MEMORY, x + VECTOR_BYTES, ORDER);
      b0 = w0.fma(y, b0);
      b1 = w1.fma(y, b1);
      b2 = w2.fma(y, b2);
      if (tokens == 2) {
        continue;
      }
      y = floats.fromMemorySegment(MEMORY, x + 2 * VECTOR_BYTES, ORDER);
      c0 = w0.fma(y, c0);
      c1 = w1.fma(y, c1);
      c2 = w2.fma(y, c2);
      if (TOKENS == 3) {
        continue;
      }
      y = floats.fromMemorySegment(MEMORY, x + 3 * VECTOR_BYTES, ORDER);
      d0 = w0.fma(y, d0);
      d1 = w1.fma(y, d1);
      d2 = w2.fma(y, d2);
      if (tokens == 4) {
        continue;
      }
      y = floats.fromMemorySegment(MEMORY, x + 4 * VECTOR_BYTES, ORDER);
      e0 = w0.fma(y, e0);
      e1 = w1.fma(y, e1);
      e2 = w2.fma(y, e2);
      y = floats.fromMemorySegment(MEMORY, x + 5 * VECTOR_BYTES, ORDER);
      f0 = w0.fma(y, f0);
      f1 = w1.fma(y, f1);
      f2 = w2.fma(y, f2);
      y = floats.fromMemorySegment(MEMORY, x + 6 * VECTOR_BYTES, ORDER);
      g0 = w0.fma(y, g0);
      g1 = w1.fma(y, g1);
      g2 = w2.fma(y, g2);
      y = floats.fromMemorySegment(MEMORY, x + 7 * VECTOR_BYTES, ORDER);
      h0 = w0.fma(y, h0);
      h1 = w1.fma(y, h1);
      h2 = w2.fma(y, h2);
    }
    a0.intoMemorySegment(MEMORY, to, ORDER);
    a1.intoMemorySegment(MEMORY, to + VECTOR_BYTES, ORDER);
    a2.intoMemorySegment(MEMORY, to + 2 * VECTOR_BYTES, ORDER);
    if (tokens == 1) {
      return;
    }
    b0.intoMemorySegment(MEMORY, to + 3 * VECTOR_BYTES, ORDER);
    b1.intoMemorySegment(MEMORY, to + 4 * VECTOR_BYTES, ORDER);
    b2.intoMemorySegment(MEMORY, to + 5 * VECTOR_BYTES, ORDER);
    if (tokens == 2) {
      return;
    }
    c0.intoMemorySegment(MEMORY, to + 6 * VECTOR_BYTES, ORDER);
    c1.intoMemorySegment(MEMORY, to + 7 * VECTOR_BYTES, ORDER);
    c2.intoMemorySegment(MEMORY, to + 8 * VECTOR_BYTES, ORDER);
    if (TOKENS == 3) {
      return;
    }
    d0.intoMemorySegment(MEMORY, to + 9 * VECTOR_BYTES, ORDER);
    d1.intoMemorySegment(MEMORY, to + 10 * VECTOR_BYTES, ORDER);
    d2.intoMemorySegment(MEMORY, to + 11 * VECTOR_BYTES, ORDER);
    if (tokens == 4) {
      return;
    }
    e0.intoMemorySegment(MEMORY, to + 12 * VECTOR_BYTES, ORDER);
    e1.intoMemorySegment(MEMORY, to + 13 * VECTOR_BYTES, ORDER);
    e2.intoMemorySegment(MEMORY, to + 14 * VECTOR_BYTES, ORDER);
    f0.intoMemorySegment(MEMORY, to + 15 * VECTOR_BYTES, ORDER);
    f1.intoMemorySegment(MEMORY, to + 16 * VECTOR_BYTES, ORDER);
    f2.intoMemorySegment(MEMORY, to + 17 * VECTOR_BYTES, ORDER);
    g0.intoMemorySegment(MEMORY, to + 18 * VECTOR_BYTES, ORDER);
    g1.intoMemorySegment(MEMORY, to + 19 * VECTOR_BYTES, ORDER);
    g2.intoMemorySegment(MEMORY, to + 20 * VECTOR_BYTES, ORDER);
    h0.intoMemorySegment(MEMORY, to + 21 * VECTOR_BYTES, ORDER);
    h1.intoMemorySegment(MEMORY, to + 22 * VECTOR_BYTES, ORDER);
    h2.intoMemorySegment(MEMORY, to + 23 * VECTOR_BYTES, ORDER);
  }
}
