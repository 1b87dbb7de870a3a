package dev.baton.protocol.lease;

import static java.util.Objects.requireNonNull;

import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.Generation;

/**
 * Asks for a prompt to be computed and its blocks lent.
 *
 * @param lenderId the boot whose pool the borrower is linked to; any other refuses the order
 * @param fingerprint the borrower's
 */
public record LendOrder(String lenderId, Fingerprint fingerprint, Generation generation) {
  public LendOrder {
    requireNonNull(lenderId, "lenderId");
    requireNonNull(fingerprint, "fingerprint");
    requireNonNull(generation, "generation");
  }
}
