package dev.baton.routing.placement;

/** Where an attempt goes, or why it goes nowhere. */
public sealed interface Placement permits Booking, Placement.Busy, Placement.Unavailable {
  /** Sound nodes exist, but none can take it now. */
  record Busy() implements Placement {}

  record Unavailable(String reason) implements Placement {}
}
