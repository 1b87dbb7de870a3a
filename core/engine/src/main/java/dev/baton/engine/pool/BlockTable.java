package dev.baton.engine.pool;

import dev.baton.engine.backend.KvGroup;
import dev.baton.protocol.BlockHash;
import java.util.Arrays;
import java.util.List;

/**
 * The blocks that one sequence holds in one cache group. It holds entries [first, end), of which
 * [first, published) are whole and may be shared. All other entries are -1.
 */
final class BlockTable {
  private static final int NONE = -1;

  private final BlockPool pool;
  private final KvGroup group;
  private final int blockSize;

  private int[] entries = {};
  private int first;
  private int published;
  private int end;

  BlockTable(BlockPool pool, KvGroup group, int blockSize) {
    this.pool = pool;
    this.group = group;
    this.blockSize = blockSize;
  }

  /** Whether there is room for {@link #claim}. */
  boolean canClaim(List<BlockHash> reusable, int position, int length) {
    int from = group.firstKept(position, blockSize);
    int[] match = pool.match(reusable.subList(from, reusable.size()));
    return steadyEnd(from, length) - from - match.length <= pool.available(match);
  }

  /**
   * Fills an empty table for a sequence of {@code length} tokens that goes on from {@code
   * position}, starting with as much of {@code reusable} as is cached.
   */
  void claim(List<BlockHash> reusable, int position, int length) {
    first = group.firstKept(position, blockSize);
    end = first;
    for (int block : pool.match(reusable.subList(first, reusable.size()))) {
      pool.share(block);
      append(block);
    }
    published = end;
    growTo(steadyEnd(first, length));
  }

  /** The greatest end, up to {@code wanted}, that {@link #growTo} can reach. */
  int reach(int wanted) {
    return wanted <= end ? wanted : Math.min(wanted, end + pool.available());
  }

  void growTo(int newEnd) {
    while (end < newEnd) {
      append(pool.take());
    }
  }

  void publish(List<BlockHash> whole) {
    for (; published < whole.size(); published++) {
      pool.publish(entries[published], whole.get(published));
    }
  }

  /**
   * Lets go of the blocks behind the window. A prompt takes others ahead for them at once, so that
   * no other sequence gets its room.
   */
  void slide(int position, int length) {
    for (int kept = group.firstKept(position, blockSize); first < kept; first++) {
      pool.pass(entries[first]);
      entries[first] = NONE;
    }
    growTo(reach(steadyEnd(first, length)));
  }

  /** Last first, so that a prefix is evicted from its end and what is left still matches. */
  void trim(int newEnd) {
    while (end > Math.max(first, newEnd)) {
      pool.release(entries[--end]);
      entries[end] = NONE;
    }
  }

  /** Lets go of the shared blocks, and quarantines the rest until they are trimmed. */
  void quarantine() {
    for (int entry = published - 1; entry >= first; entry--) {
      pool.release(entries[entry]);
      entries[entry] = NONE;
    }
    first = published;
    Arrays.stream(entries, first, end).forEach(pool::quarantine);
  }

  /** Not a copy. It is replaced when it has to grow. */
  int[] entries() {
    return entries;
  }

  int published() {
    return published;
  }

  /** A full group holds the whole sequence from the start, and a windowed one a window's worth. */
  private int steadyEnd(int from, int length) {
    return Math.min(Math.ceilDiv(length, blockSize), from + group.blocksHeld(length, blockSize));
  }

  private void append(int block) {
    int size = entries.length;
    if (end >= size) {
      entries = Arrays.copyOf(entries, 2 * end + 1);
      Arrays.fill(entries, size, entries.length, NONE);
    }
    entries[end++] = block;
  }
}
