package dev.baton.model.block;

import java.util.Optional;

/** Adds something to the residual stream, from a normalized copy of it. */
public interface Block {
  <R> void forward(R input, Operators<R> ops);

  /** Its sizes, for people. */
  String shape();

  default Optional<CacheSpec> cache() {
    return Optional.empty();
  }
}
