package dev.baton.engine.gpu;

import dev.baton.device.Precision;
import dev.baton.device.Product;
import dev.baton.engine.gpu.Slab.Span;
import org.jspecify.annotations.Nullable;

/** A 16-bit matrix on the GPU. Its f32 bias is added by the kernel that reads the product. */
record Projection(Precision precision, Span matrix, @Nullable Span bias, int inputs, int outputs) {
  /** A product whose operands have their places, for any number of rows. */
  interface Gemm {
    void queue(Launcher on, int rows);
  }

  Gemm into(Span input, Precision result, Span output) {
    return (on, rows) ->
        on.multiplier()
            .multiply(
                on.stream(),
                product(rows, result),
                input.address(),
                matrix.address(),
                output.address());
  }

  /** The output is f32. */
  Gemm addedTo(Span input, float scale, Span output) {
    return (on, rows) ->
        on.multiplier()
            .accumulate(
                on.stream(),
                product(rows, Precision.F32),
                scale,
                input.address(),
                matrix.address(),
                output.address());
  }

  Product product(int rows, Precision result) {
    return new Product(rows, inputs, outputs, precision, result);
  }
}
