package dev.baton.bench.sim;

/** How a request ended, as its client saw it. */
public enum Ending {
  FINISHED,
  BUSY,
  FAILED
}
