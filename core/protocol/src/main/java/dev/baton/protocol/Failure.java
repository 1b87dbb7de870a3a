package dev.baton.protocol;

/** Why an attempt ended early, which decides whether and where another is worth making. */
public enum Failure {
  /** The order can never be served, here or elsewhere. */
  INVALID,
  /** A queue was full or the wait in it too long. Nothing is broken. */
  BUSY,
  /** The prefill node or the link to it failed. The decode node is sound. */
  HANDOFF,
  /** The node that answers has failed, is stopping, or is not the boot that was meant. */
  NODE
}
