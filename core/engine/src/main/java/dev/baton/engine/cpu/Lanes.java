package dev.baton.engine.cpu;

import static dev.baton.engine.cpu.Raw.MEMORY;
import static dev.baton.engine.cpu.Raw.ORDER;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/**
 * The vector width of this process.
 *
 * <p>Kernels spell out their loads and never pass a vector to a method of their own: one call that
 * the JIT declines to inline would put every vector on the heap. They also avoid the operations
 * whose rounding depends on the JIT tier, which are sums across lanes and the transcendentals.
 */
final class Lanes {
  /** The property lets tests run the widths that their machine lacks. */
  private static final int BITS =
      Integer.getInteger(
          "baton.cpu.vector-bits",
          Math.clamp(FloatVector.SPECIES_PREFERRED.vectorBitSize(), 128, 512));

  static final VectorSpecies<Float> FLOATS =
      VectorSpecies.of(float.class, VectorShape.forBitSize(BITS));
  static final VectorSpecies<Integer> INTS = FLOATS.withLanes(int.class);
  static final VectorSpecies<Short> SHORTS =
      VectorSpecies.of(short.class, VectorShape.forBitSize(BITS / 2));
  static final int LANES = BITS / Float.SIZE;
  static final int VECTOR_BYTES = BITS / Byte.SIZE;

  private static final FloatVector EVEN = FloatVector.zero(FLOATS).addIndex(2);
  private static final FloatVector ODD = EVEN.add(1);

  private Lanes() {}

  /** Rounds a count of floats up to whole vectors. */
  static int padded(int count) {
    return (count + LANES - 1) & -LANES;
  }

  /**
   * Replaces {@code count} vectors with as many floats, each the sum of one vector's lanes, by
   * adding neighbours until one is left. It may read one vector more, to no effect.
   */
  static void fold(long vectors, int count) {
    for (int width = LANES / 2; width > 0; width /= 2) {
      addNeighbours(vectors, count * width);
    }
  }

  private static void addNeighbours(long floats, int pairs) {
    for (int i = 0; i < pairs; i += LANES) {
      FloatVector low = FloatVector.fromMemorySegment(FLOATS, MEMORY, floats + 8L * i, ORDER);
      FloatVector high =
          FloatVector.fromMemorySegment(FLOATS, MEMORY, floats + 8L * i + VECTOR_BYTES, ORDER);
      EVEN.selectFrom(low, high)
          .add(ODD.selectFrom(low, high))
          .intoMemorySegment(MEMORY, floats + 4L * i, ORDER);
    }
  }

  /** Adds up the vector stored at {@code address}, first lane first. */
  static float sum(long address) {
    float sum = Raw.get(address, 0);
    for (int lane = 1; lane < LANES; lane++) {
      sum += Raw.get(address, lane);
    }
    return sum;
  }
}
