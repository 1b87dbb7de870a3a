package dev.baton.engine.gpu;

import dev.baton.engine.gpu.Slab.Span;
import org.jspecify.annotations.Nullable;

/**
 * Adds a block's f32 output to the residual stream under a norm of its own, as Gemma does.
 *
 * @param next the norm with which the next block begins, if the same kernel applies it
 * @param output where that norm's result goes
 */
record NormalizedBranch(
    Span branch, @Nullable Span bias, GpuNorm norm, GpuNorm next, @Nullable Span output)
    implements Steps.Step {

  NormalizedBranch then(GpuNorm following, Span result) {
    return new NormalizedBranch(branch, bias, norm, following, result);
  }

  @Override
  public void queue(Launcher on, Batch batch) {
    on.rows().addNormalized(batch.rows(), this);
  }
}
