package dev.baton.transfer.peer;

/**
 * What an owner offers beyond its socket. It comes from the live owner and not from the card, so a
 * native library is never given a stale or damaged key.
 */
public sealed interface Offer {
  /** A UCX worker's address, and the packed key and base address of the registered memory. */
  record Ucx(byte[] worker, byte[] key, long base) implements Offer {}

  /** Only the socket, with the cause and the cure. */
  record None(String reason) implements Offer {}
}
