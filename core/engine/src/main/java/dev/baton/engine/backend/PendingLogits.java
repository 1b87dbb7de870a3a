package dev.baton.engine.backend;

/** What a forward pass leaves, while a device may still be computing it. */
@FunctionalInterface
public interface PendingLogits {
  /**
   * Draws from them. It is called once, before the next pass. When it returns, every write to the
   * pool has completed, so that another process may read it.
   *
   * @return one token for each slice that has a draw, in order
   */
  int[] sample();
}
