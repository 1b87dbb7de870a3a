package dev.baton.engine.gpu;

import dev.baton.device.Precision;
import dev.baton.engine.gpu.Gemm.Ending;
import dev.baton.engine.gpu.Slab.Span;
import org.jspecify.annotations.Nullable;

/** A 16-bit matrix on the GPU. Its f32 bias is added by the kernel that reads the product. */
record Projection(Precision precision, Span matrix, @Nullable Span bias, int inputs, int outputs) {
  Gemm into(Span input, Precision result, Span output) {
    Ending ending = result == Precision.F32 ? Ending.WIDE : Ending.NARROW;
    return new Gemm(this, input, ending, 1, output, null);
  }

  /** The output is f32. */
  Gemm addedTo(Span input, float scale, Span output) {
    return new Gemm(this, input, Ending.ADDED, scale, output, null);
  }
}
