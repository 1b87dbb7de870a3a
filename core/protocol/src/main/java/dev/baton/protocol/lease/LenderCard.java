package dev.baton.protocol.lease;

import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.Role;
import org.jspecify.annotations.Nullable;

/**
 * What a decode node must know of a lender before it reads from it.
 *
 * @param pinnedRole null if its role can change
 * @param transfer how to reach its pool, in the transfer layer's own terms. It holds a secret
 */
public record LenderCard(
    String id, @Nullable Role pinnedRole, Fingerprint fingerprint, String transfer) {
  @Override
  public String toString() {
    return "LenderCard[" + id + "]";
  }
}
