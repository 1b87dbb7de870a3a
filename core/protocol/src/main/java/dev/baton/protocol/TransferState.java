package dev.baton.protocol;

import java.util.Map;

/**
 * A node's transfer layer.
 *
 * @param ucxOptions the user's {@code UCX_} variables, which win over Baton's own options
 */
public record TransferState(String provider, Map<String, String> ucxOptions, Signals signals) {
  /**
   * The pool of which each copy in flight holds one signal.
   *
   * @param waitedSeconds by all copies together
   */
  public record Signals(int size, int inUse, int peak, double waitedSeconds) {}
}
