package dev.baton.routing.placement;

/** When a prompt is computed on a prefill node rather than on its decode node. */
public enum Disaggregation {
  /** Unless little of it is uncached on the decode node, or no prefill node can be used. */
  AUTO,
  ALWAYS,
  NEVER;

  /** Fewer uncached tokens hold up a decode node's batch for less than a hand-off costs. */
  public static final int MIN_REMOTE_TOKENS = 256;

  boolean wantsRemote(int uncachedTokens) {
    return switch (this) {
      case AUTO -> uncachedTokens >= MIN_REMOTE_TOKENS;
      case ALWAYS -> true;
      case NEVER -> false;
    };
  }
}
