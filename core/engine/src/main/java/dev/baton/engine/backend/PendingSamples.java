package dev.baton.engine.backend;

import java.time.Duration;

/** Draws that a device may still be making. */
@FunctionalInterface
public interface PendingSamples {
  /**
   * It is called once, before the next pass is sampled. When it returns, every write of its pass to
   * the pool has completed, so that another process may read it.
   */
  Samples await();

  /** Waits for the device at most so long, and tells whether {@link #await} would not wait. */
  default boolean isDoneWithin(Duration timeout) {
    return true;
  }
}
