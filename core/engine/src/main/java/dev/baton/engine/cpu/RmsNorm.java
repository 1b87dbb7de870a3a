package dev.baton.engine.cpu;

import dev.baton.model.block.Norm;

/** A norm whose factors are in scratch memory. */
record RmsNorm(long factors, int width, float epsilon, Matrix spare) {
  static RmsNorm of(Norm norm, Workspace space) {
    return new RmsNorm(
        space.scratch().floats(norm.factors()),
        norm.weight().columns(),
        norm.epsilon(),
        space.spare(Lanes.LANES));
  }

  /** The target may be the source. */
  void apply(long source, long target, int worker) {
    RowMath.rmsNorm(source, factors, target, width, epsilon, spare.row(worker));
  }
}
