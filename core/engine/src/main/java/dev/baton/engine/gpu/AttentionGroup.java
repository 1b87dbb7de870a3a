package dev.baton.engine.gpu;

import dev.baton.engine.gpu.Tile.Kind;
import java.util.Set;

/**
 * A stage's layers that attend alike, so that they share their kernels and each batch's plan.
 *
 * @param cacheGroup which of a slice's tables they read
 * @param firstPosition no query sees a position before it
 */
record AttentionGroup(int cacheGroup, AttentionShape shape, int firstPosition) {
  /** {@code kinds} are those that there is a kernel for. */
  AttentionPlanner planner(int processors, Set<Kind> kinds) {
    Set<Kind> usable = firstPosition == 0 ? kinds : Set.of(Kind.GENERAL);
    return new AttentionPlanner(shape, processors, usable, firstPosition);
  }

  /** For its bounds, which do not depend on the kernels. */
  AttentionPlanner planner(int processors) {
    return planner(processors, Set.of(Kind.GENERAL));
  }
}
