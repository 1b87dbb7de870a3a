package dev.baton.protocol;

import static java.util.Objects.requireNonNull;

import java.util.List;

/**
 * A change to the set of blocks that a node can reuse, whether a request holds them or not. A
 * stream starts from the empty set with a snapshot. After a gap or the stream's end, subscribe
 * again. Each cache group lists its own blocks, by {@link BlockHash#inGroup}.
 *
 * @param nodeId the boot
 * @param sequence counts this stream's events from 0
 * @param stored in no particular order, and never also in {@code removed}
 * @param whole false for each piece of the snapshot but its last
 */
public record CacheEvent(
    String nodeId, long sequence, List<BlockHash> stored, List<BlockHash> removed, boolean whole) {
  /** In each of the two lists. It keeps a message under 64 KiB. */
  public static final int MAX_HASHES = 512;

  public CacheEvent {
    requireNonNull(nodeId, "nodeId");
    stored = List.copyOf(stored);
    removed = List.copyOf(removed);
    if (stored.size() > MAX_HASHES || removed.size() > MAX_HASHES) {
      throw new IllegalArgumentException("a cache event lists at most " + MAX_HASHES + " hashes");
    }
  }
}
