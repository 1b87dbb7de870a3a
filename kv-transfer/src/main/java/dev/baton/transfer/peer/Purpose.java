package dev.baton.transfer.peer;

/** What a connection is for. */
public enum Purpose {
  /**
   * The first of a session. It carries the greeting and heartbeats, and its end ends the others.
   */
  LIFELINE,
  /** Requests and credits for the owner's ring, which the reader reaches by itself. */
  RING,
  /** The same, and the slots' bytes too. */
  RING_AND_BYTES,
  CHECKSUMS
}
