package dev.baton.protocol.lease;

import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.Role;

/**
 * What a decode node must know of a lender before it reads from it.
 *
 * @param transfer how to reach its pool, in the transfer layer's own terms. It holds a secret
 */
public record LenderCard(String id, Role role, Fingerprint fingerprint, String transfer) {
  @Override
  public String toString() {
    return "LenderCard[" + id + "]";
  }
}
