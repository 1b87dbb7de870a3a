package dev.baton.engine.gpu;

/**
 * A stage's layers that attend alike, so that they share their kernels and each batch's plan.
 *
 * @param cacheGroup which of a slice's tables they read
 */
record AttentionGroup(int cacheGroup, AttentionShape shape) {
  /** For its bounds, which do not depend on the kernels. */
  AttentionPlanner planner(int processors) {
    return new AttentionPlanner(shape, processors, AttentionTuning.PORTABLE);
  }
}
