package dev.baton.model.block;

import dev.baton.model.Tensor;

/** How blocks get their input from the residual stream. */
public sealed interface Input permits Norm, Input.Pair {
  <R> R read(Operators<R> ops);

  /** A drafter's: the token's embedding beside the residual stream, which holds a feature. */
  record Pair(Tensor table, Norm tokenNorm, Norm residualNorm, boolean keepNormalized)
      implements Input {
    @Override
    public <R> R read(Operators<R> ops) {
      return ops.pairNorm(table, tokenNorm, residualNorm, keepNormalized);
    }
  }
}
