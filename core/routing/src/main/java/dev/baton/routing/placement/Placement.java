package dev.baton.routing.placement;

/** Where an attempt goes, or why it goes nowhere. */
public sealed interface Placement permits Assignment, Placement.Busy, Placement.Unavailable {
  /** Sound nodes exist, but none has room. */
  record Busy() implements Placement {}

  record Unavailable(String reason) implements Placement {}
}
