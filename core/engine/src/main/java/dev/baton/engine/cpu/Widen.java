package dev.baton.engine.cpu;

import static dev.baton.engine.cpu.Lanes.INTS;
import static dev.baton.engine.cpu.Lanes.LANES;
import static dev.baton.engine.cpu.Lanes.SHORTS;
import static dev.baton.engine.cpu.Raw.MEMORY;
import static dev.baton.engine.cpu.Raw.ORDER;
import static jdk.incubator.vector.VectorOperators.GE;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.ZERO_EXTEND_S2I;

import dev.baton.model.Tensor;
import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;

/** Turns stored weights into floats, exactly. */
final class Widen {
  /** The difference between the biases of a float's exponent and a half's, in place. */
  private static final int EXPONENT_SHIFT = (127 - 15) << 23;

  // As the bits of halves.
  private static final int LEAST_NORMAL = 0x0400;
  private static final int INFINITY = 0x7c00;

  private Widen() {}

  static long rowAddress(Tensor tensor, int row) {
    return tensor.data().address() + (long) row * tensor.columns() * tensor.type().bytes();
  }

  static void row(Tensor tensor, int row, long target) {
    long source = rowAddress(tensor, row);
    int count = tensor.columns();
    switch (tensor.type()) {
      case BF16 -> bf16(source, target, count);
      case F16 -> f16(source, target, count);
      case F32 -> f32(source, target, count);
    }
  }

  private static void bf16(long source, long target, int count) {
    int whole = count & -LANES;
    for (int i = 0; i < whole; i += LANES) {
      ShortVector.fromMemorySegment(SHORTS, MEMORY, source + 2L * i, ORDER)
          .convertShape(ZERO_EXTEND_S2I, INTS, 0)
          .lanewise(LSHL, 16)
          .reinterpretAsFloats()
          .intoMemorySegment(MEMORY, target + 4L * i, ORDER);
    }
    for (int i = whole; i < count; i++) {
      Raw.set(target, i, Float.intBitsToFloat(Raw.getShort(source, i) << 16));
    }
  }

  /**
   * The Vector API has no half floats, so this moves the fields. A subnormal is made from the
   * normal number with its fraction, since arithmetic on subnormal floats is slow.
   */
  private static void f16(long source, long target, int count) {
    int whole = count & -LANES;
    for (int i = 0; i < whole; i += LANES) {
      IntVector half =
          ShortVector.fromMemorySegment(SHORTS, MEMORY, source + 2L * i, ORDER)
              .convertShape(ZERO_EXTEND_S2I, INTS, 0)
              .reinterpretAsInts();
      IntVector magnitude = half.and(0x7fff);
      IntVector normal = magnitude.lanewise(LSHL, 13).add(EXPONENT_SHIFT);
      IntVector subnormal =
          normal.add(1 << 23).reinterpretAsFloats().sub(0x1p-14f).reinterpretAsInts();
      normal
          .blend(subnormal, magnitude.lt(LEAST_NORMAL))
          .blend(normal.add(EXPONENT_SHIFT), magnitude.compare(GE, INFINITY))
          .or(half.and(0x8000).lanewise(LSHL, 16))
          .intoMemorySegment(MEMORY, target + 4L * i, ORDER);
    }
    for (int i = whole; i < count; i++) {
      Raw.set(target, i, Float.float16ToFloat(Raw.getShort(source, i)));
    }
  }

  private static void f32(long source, long target, int count) {
    MemorySegment.copy(MEMORY, source, MEMORY, target, 4L * count);
  }
}
