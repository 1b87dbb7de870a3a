package dev.baton.routing.placement;

/** Where an attempt goes, or why it goes nowhere. */
public sealed interface Placement permits Booking, Placement.Busy, Placement.Unavailable {
  /** Sound nodes exist, but none can take it now. */
  record Busy() implements Placement {}

  /**
   * No node could take it, however little load there were.
   *
   * @param shortLived whether that is about to change by itself
   */
  record Unavailable(String reason, boolean shortLived) implements Placement {}
}
