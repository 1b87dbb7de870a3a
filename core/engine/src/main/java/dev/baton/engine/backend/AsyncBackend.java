package dev.baton.engine.backend;

import java.util.List;

/**
 * Queues a pass before the host has seen the picks of the one before, so the device never idles.
 */
public interface AsyncBackend {
  /**
   * Like {@link Backend#forward}, behind the latest pass, which has been sampled but need not have
   * been awaited. Every slice has one position. Its token is not read from the slice, whose array
   * may end before it.
   *
   * @param picks for each slice, which of the latest pass's picks is its token
   */
  PendingLogits follow(List<Slice> batch, int[] picks);
}
