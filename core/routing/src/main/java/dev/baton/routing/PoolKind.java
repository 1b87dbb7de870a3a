package dev.baton.routing;

import java.util.Locale;

/** What runs on the nodes of a pool. */
public enum PoolKind {
  BATON,
  VLLM,
  SGLANG;

  /**
   * Whether its workers take the client's request as it is. The router then sees no token, so it
   * can only estimate a prompt's length and what each worker has cached.
   */
  public boolean isForeign() {
    return this != BATON;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
