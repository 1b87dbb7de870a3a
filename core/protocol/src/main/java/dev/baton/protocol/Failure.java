package dev.baton.protocol;

/**
 * Why an attempt ended early, which decides whether and where another is worth making. The causes
 * named for the prefill node are about whichever node lends, and say that the decode node is sound.
 */
public enum Failure {
  /** The order can never be served, here or elsewhere. */
  INVALID,
  /** A queue was full or the wait in it too long. Nothing is broken. */
  BUSY,
  /** The same, on the prefill node. */
  PREFILL_BUSY,
  /**
   * The node drains, is cordoned or has the other role, and gives back work that it has not begun.
   * No fault.
   */
  DRAINING,
  /** The same, on the prefill node. */
  PREFILL_DRAINING,
  /** The decode node has given its room to a request that had a smaller share. No fault. */
  PREEMPTED,

  /** A forward pass with this attempt in it threw or hung. The attempt may be the reason. */
  ENGINE,
  /** The same, on the prefill node. */
  PREFILL_ENGINE,
  /** The prefill node or the link to it failed. The decode node is sound. */
  HANDOFF,
  /** The node that answers has failed, is stopping, or is not the boot that was meant. */
  NODE;

  /** Whether something is broken, as against full, leaving or asked for the impossible. */
  public boolean isFault() {
    return switch (this) {
      case NODE, HANDOFF, ENGINE, PREFILL_ENGINE -> true;
      case INVALID, BUSY, PREFILL_BUSY, DRAINING, PREFILL_DRAINING, PREEMPTED -> false;
    };
  }

  /** What a decode node reports when its lender has reported this. */
  public Failure fromLender() {
    return switch (this) {
      case INVALID -> INVALID;
      case BUSY, PREFILL_BUSY, PREEMPTED -> PREFILL_BUSY;
      case DRAINING, PREFILL_DRAINING -> PREFILL_DRAINING;
      case ENGINE, PREFILL_ENGINE -> PREFILL_ENGINE;
      // Whatever else it says, another node may do better.
      case HANDOFF, NODE -> HANDOFF;
    };
  }
}
