package dev.baton.routing.load;

import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.PoolStatus;

/**
 * How full one of a node's pools is. Sequences are given by their length in blocks, and count for
 * no more than the pool's window.
 */
final class Occupancy {
  private final PoolStatus pool;
  private long blocks;
  private long peakBlocks;
  private long totalBlocks;

  /** Positive for other routers' blocks and for answers' growth, negative for shared prefixes. */
  private long correction;

  Occupancy(PoolStatus pool) {
    this.pool = pool;
  }

  long heldBlocks() {
    return Math.max(0, blocks + correction);
  }

  long heldBytes() {
    return heldBlocks() * pool.blockBytes();
  }

  double fullness() {
    return Math.min(1, (double) heldBlocks() / Math.max(1, totalBlocks));
  }

  boolean hasRoomFor(int length) {
    return heldBlocks() + pool.inWindow(length, 1) <= totalBlocks;
  }

  void add(int length) {
    blocks += pool.inWindow(length, 1);
    peakBlocks = Math.max(peakBlocks, blocks);
  }

  void remove(int length) {
    blocks -= pool.inWindow(length, 1);
  }

  void reported(BlockCounts counts, boolean allHoldTheirs) {
    totalBlocks = counts.total();
    long held = (long) counts.held() + counts.quarantined();
    correction = held < blocks && allHoldTheirs ? held - blocks : Math.max(0, held - peakBlocks);
    peakBlocks = blocks;
  }
}
