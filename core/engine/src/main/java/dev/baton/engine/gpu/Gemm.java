package dev.baton.engine.gpu;

import dev.baton.device.Multiplier;
import dev.baton.device.Precision;
import dev.baton.device.Product;
import dev.baton.engine.gpu.Slab.Span;
import dev.baton.model.block.Activation;
import org.jspecify.annotations.Nullable;

/**
 * A dense product whose operands have their places, for any number of rows.
 *
 * @param scale of what is {@link Ending#ADDED}
 * @param gateUp for a gated ending, where the sums go if the activation is a kernel of its own
 */
record Gemm(
    Projection weights, Span input, Ending ending, float scale, Span output, @Nullable Span gateUp)
    implements Steps.Step {

  /** What becomes of the sums. Each has its value in products/results.cu. */
  enum Ending {
    /** They are rounded to 16 bits. */
    NARROW(0),
    WIDE(1),
    ADDED(2),
    /** Their first half gates the second. */
    SILU(3),
    GELU_TANH(4);

    final int code;

    Ending(int code) {
      this.code = code;
    }
  }

  /** What two have in common if they run the same kernels in the same way. */
  record Kind(Product product, Ending ending, float scale) {}

  /** The same product, followed by a gated MLP's activation. */
  Gemm gated(Activation activation, Span activations) {
    Ending function =
        switch (activation) {
          case SILU -> Ending.SILU;
          case GELU_TANH -> Ending.GELU_TANH;
        };
    return new Gemm(weights, input, function, 1, activations, output);
  }

  Kind kind() {
    return new Kind(product(1), ending, scale);
  }

  Product product(int rows) {
    boolean wide = ending == Ending.WIDE || ending == Ending.ADDED;
    Precision operands = weights.precision();
    return new Product(
        rows, weights.inputs(), weights.outputs(), operands, wide ? Precision.F32 : operands);
  }

  /** How many of the weights' rows make one output. */
  int parts() {
    return gateUp == null ? 1 : 2;
  }

  /** Of a row of the output. */
  int width() {
    return weights.outputs() / parts();
  }

  @Override
  public void queue(Launcher on, Batch batch) {
    queue(on, batch.rows());
  }

  void queue(Launcher on, int rows) {
    on.products().queue(on, this, rows);
  }

  void queueWithLibrary(Launcher on, int rows) {
    Multiplier library = on.products().library();
    long matrix = weights.matrix().address();
    long sums = (gateUp == null ? output : gateUp).address();
    if (ending == Ending.ADDED) {
      library.accumulate(on.stream(), product(rows), scale, input.address(), matrix, sums);
    } else {
      library.multiply(on.stream(), product(rows), input.address(), matrix, sums);
    }
    if (gateUp != null) {
      Activation function = ending == Ending.SILU ? Activation.SILU : Activation.GELU_TANH;
      on.rows().glu(rows, new GpuRows(gateUp, weights.outputs(), null), function, output);
    }
  }
}
