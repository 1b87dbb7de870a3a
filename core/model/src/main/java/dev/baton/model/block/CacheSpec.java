package dev.baton.model.block;

import java.util.OptionalInt;

/**
 * What a layer keeps of each token: a key and a value for each KV head.
 *
 * @param window how many positions a query sees, its own included; empty for all of them
 */
public record CacheSpec(int kvHeads, int headDim, OptionalInt window) {
  /** The 16-bit elements of one token in one layer. */
  public long tokenBytes() {
    return 2L * kvHeads * headDim * Short.BYTES;
  }

  /** The first position that a query at this one sees. */
  public int firstVisible(int position) {
    return window.isEmpty() ? 0 : Math.max(0, position + 1 - window.getAsInt());
  }
}
