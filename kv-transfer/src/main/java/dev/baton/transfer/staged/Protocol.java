package dev.baton.transfer.staged;

/**
 * What the two ends of a staged route say. Each message starts with its tag, and each kind is
 * answered in order.
 *
 * <p>An owner takes its slots back from a reader that falls silent. If that reader then wakes, it
 * copies another's bytes. So a slot's bytes count only once the owner has accepted their credit.
 */
final class Protocol {
  /** Reader: whether it is a probe, a count of ranges, and each one's offset and length. */
  static final byte ASK = 1;

  /** Owner: the offset and epoch of the slot that holds them, and on a socket the bytes. */
  static final byte READY = 2;

  /** Reader: the epoch of a slot that it has copied. */
  static final byte CREDIT = 3;

  /** Owner: whether that slot was still the reader's. */
  static final byte RECEIPT = 4;

  /** Slots that a reader may have asked for and not yet credited: its share of the ring. */
  static final int CREDITS = 4;

  /** So that a reader's requests fit the socket's buffer, and it never blocks on writing them. */
  static final int MAX_RANGES = 256;

  private Protocol() {}
}
