package dev.baton.engine.backend;

import java.util.List;

/**
 * Queues a pass before the host has seen the picks of the one before, so the device never idles.
 */
public interface AsyncBackend extends Backend {
  /** In place of a pick, for a slice whose tokens are in its array. */
  int KNOWN = -1;

  /**
   * Like {@link Backend#forward}, behind the latest pass, which has been sampled but need not have
   * been awaited.
   *
   * @param picks for each slice, {@link #KNOWN}, or which of the latest pass's picks is its token.
   *     Such a slice has one position, and its array may end before it.
   */
  PendingLogits follow(List<Slice> batch, int[] picks);
}
