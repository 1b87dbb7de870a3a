package dev.baton.protocol.lease;

import static java.util.Objects.requireNonNull;

import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.Generation;
import dev.baton.protocol.Origin;
import org.jspecify.annotations.Nullable;

/**
 * Asks for a prompt to be computed and its blocks lent.
 *
 * @param lenderId the boot whose pool the borrower is linked to; any other refuses the order
 * @param fingerprint the borrower's
 * @param suspect whether it must have passes of its own
 * @param yielded the parked attempt whose blocks are to be lent; null to compute the prompt
 */
public record LendOrder(
    String lenderId,
    Fingerprint fingerprint,
    Generation generation,
    boolean suspect,
    @Nullable AttemptId yielded,
    Origin origin) {
  public LendOrder {
    requireNonNull(lenderId, "lenderId");
    requireNonNull(fingerprint, "fingerprint");
    requireNonNull(generation, "generation");
  }

  /** For a request of one choice. */
  public LendOrder(
      String lenderId,
      Fingerprint fingerprint,
      Generation generation,
      boolean suspect,
      @Nullable AttemptId yielded) {
    this(lenderId, fingerprint, generation, suspect, yielded, Origin.of(generation, 0));
  }

  /** For an attempt that is no suspect and follows no yield. */
  public LendOrder(String lenderId, Fingerprint fingerprint, Generation generation) {
    this(lenderId, fingerprint, generation, false, null);
  }
}
