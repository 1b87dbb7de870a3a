package dev.baton.bench.sim;

/** A promise that a run has broken. */
final class Violation extends AssertionError {
  enum Promise {
    BLOCKS_ARE_CONSERVED,
    KV_IS_WHOLE_AND_VALID,
    TOKENS_EQUAL_THE_REFERENCE,
    EVERY_REQUEST_ENDS,
    FAILURES_HAVE_A_CAUSE,
    NOTHING_IS_HELD_AT_REST,
    INDEX_EQUALS_THE_CACHES,
    ROLES_SETTLE
  }

  final Promise promise;

  Violation(Promise promise, String how) {
    super(promise + ": " + how);
    this.promise = promise;
  }
}
