package dev.baton.engine.backend;

import java.util.List;

/** What a forward pass leaves, while a device may still be computing it. */
@FunctionalInterface
public interface PendingLogits {
  /**
   * Queues a draw for each slice that has one. It is called once, before the next pass is queued.
   * When it returns, the rules' arrays have been read and may change.
   *
   * @param rules for those rows that have any, in order
   */
  PendingSamples sample(List<LogitsRules> rules);
}
