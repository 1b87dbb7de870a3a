package dev.baton.routing.placement;

/** When a prompt is computed on a prefill node rather than on its decode node. */
public enum Disaggregation {
  /** When a prefill node is ready and the prompt is long enough to repay the hand-off. */
  AUTO,
  ALWAYS,
  NEVER;

  /** A shorter prompt holds up a decode node's batch for less than a hand-off costs. */
  public static final int MIN_REMOTE_TOKENS = 256;

  boolean wantsRemote(int promptTokens) {
    return switch (this) {
      case AUTO -> promptTokens >= MIN_REMOTE_TOKENS;
      case ALWAYS -> true;
      case NEVER -> false;
    };
  }
}
