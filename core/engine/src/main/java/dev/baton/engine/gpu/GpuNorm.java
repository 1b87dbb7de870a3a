package dev.baton.engine.gpu;

import dev.baton.engine.gpu.Slab.Span;
import org.jspecify.annotations.Nullable;

/** An RMS norm, with f32 factors on the GPU. */
record GpuNorm(@Nullable Span factors, float epsilon) {
  /** For a kernel whose norm is optional. */
  static final GpuNorm NONE = new GpuNorm(null, 0);

  long address() {
    return Span.addressOf(factors);
  }
}
