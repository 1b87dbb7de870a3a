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
  static {
    // Every address is within Raw.MEMORY. Checking so would slow both the kernels and their JIT.
    System.setProperty("jdk.incubator.vector.VECTOR_ACCESS_OOB_CHECK", "0");
  }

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
  static final long VECTOR_BYTES = BITS / Byte.SIZE;

  /** The floats in two vectors, to which one vector of bfloat16 widens. */
  static final int PAIR = 2 * LANES;

  static final long PAIR_BYTES = 2 * VECTOR_BYTES;

  static final FloatVector EVEN = FloatVector.zero(FLOATS).addIndex(2);
  static final FloatVector ODD = EVEN.add(1);

  private Lanes() {}

  /** Rounds a count of floats up to whole vectors. */
  static int padded(int count) {
    return (count + LANES - 1) & -LANES;
  }

  /**
   * Adds up the lanes of {@link #LANES} rows of {@code count} vectors, neighbour with neighbour.
   * Lane l of the first row's vector i becomes the sum of vector i in row {@link #foldOrder}(l).
   */
  static void fold(long vectors, int count) {
    for (long half = count * VECTOR_BYTES * LANES / 2; half >= count * VECTOR_BYTES; half /= 2) {
      for (long at = vectors; at != vectors + half; at += VECTOR_BYTES) {
        FloatVector low = FloatVector.fromMemorySegment(FLOATS, MEMORY, at, ORDER);
        FloatVector high = FloatVector.fromMemorySegment(FLOATS, MEMORY, at + half, ORDER);
        EVEN.selectFrom(low, high)
            .add(ODD.selectFrom(low, high))
            .intoMemorySegment(MEMORY, at, ORDER);
      }
    }
  }

  static int foldOrder(int lane) {
    return Integer.reverse(lane) >>> Integer.numberOfLeadingZeros(LANES - 1);
  }

  static void copy(long source, long target) {
    FloatVector.fromMemorySegment(FLOATS, MEMORY, source, ORDER)
        .intoMemorySegment(MEMORY, target, ORDER);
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
