package dev.baton.engine.cpu;

import static dev.baton.engine.cpu.Lanes.FLOATS;
import static dev.baton.engine.cpu.Lanes.LANES;
import static dev.baton.engine.cpu.Raw.MEMORY;
import static dev.baton.engine.cpu.Raw.ORDER;

import dev.baton.model.block.Activation;
import jdk.incubator.vector.FloatVector;

/** The gate of an MLP. Both activations are x times the sigmoid of a polynomial in x. */
final class Glu {
  private static final float GELU_LINEAR = (float) (2 * Math.sqrt(2 / Math.PI));
  private static final float GELU_CUBIC = 0.044715f * GELU_LINEAR;

  private Glu() {}

  /** Sets a row of {@code gate} to activation(gate) * up. */
  static Workers.Task inPlace(Activation activation, Matrix gate, Matrix up, Workspace space) {
    Matrix spare = space.spare(gate.columns());
    int length = Lanes.padded(gate.columns());
    return (row, worker) ->
        apply(activation, gate.row(row), up.row(row), length, spare.row(worker));
  }

  /** Over whole vectors. {@code spare} is as long. */
  static void apply(Activation activation, long gate, long up, int length, long spare) {
    long argument =
        switch (activation) {
          case SILU -> gate;
          case GELU_TANH -> geluArgument(gate, spare, length);
        };
    RowMath.exp(argument, 0, -1, spare, length);
    for (int i = 0; i < length; i += LANES) {
      FloatVector.fromMemorySegment(FLOATS, MEMORY, gate + 4L * i, ORDER)
          .div(FloatVector.fromMemorySegment(FLOATS, MEMORY, spare + 4L * i, ORDER).add(1f))
          .mul(FloatVector.fromMemorySegment(FLOATS, MEMORY, up + 4L * i, ORDER))
          .intoMemorySegment(MEMORY, gate + 4L * i, ORDER);
    }
  }

  private static long geluArgument(long gate, long target, int length) {
    for (int i = 0; i < length; i += LANES) {
      FloatVector x = FloatVector.fromMemorySegment(FLOATS, MEMORY, gate + 4L * i, ORDER);
      x.mul(x)
          .fma(GELU_CUBIC, GELU_LINEAR)
          .mul(x)
          .intoMemorySegment(MEMORY, target + 4L * i, ORDER);
    }
    return target;
  }
}
