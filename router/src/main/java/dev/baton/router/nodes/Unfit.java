package dev.baton.router.nodes;

/** What answers at an address cannot serve its pool. Unlike silence, that is not waited out. */
public final class Unfit extends RuntimeException {
  public Unfit(String reason) {
    super(reason, null, false, false);
  }
}
