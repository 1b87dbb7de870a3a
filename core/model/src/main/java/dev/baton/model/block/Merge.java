package dev.baton.model.block;

import org.jspecify.annotations.Nullable;

/**
 * How a branch's output joins the residual stream: through the norm if there is one, and then times
 * {@code scale}.
 */
public record Merge(@Nullable Norm norm, float scale) {
  public static final Merge PLAIN = new Merge(null, 1);
}
