package dev.baton.engine.pool;

import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.BlockHash;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Keeps each block of one cache group in one of four states: free, cached (nobody holds it, but its
 * content is known), held, or quarantined (its holder has given up, but a read may still write to
 * it).
 */
final class BlockPool {
  private final PrefixIndex index;
  private final int[] holders;
  private final BitSet free = new BitSet();
  private final BitSet held = new BitSet();
  private final BitSet quarantined = new BitSet();
  private final IdleBlocks cached;

  BlockPool(int group, int blocks, CacheFeed feed) {
    index = new PrefixIndex(group, blocks, feed);
    holders = new int[blocks];
    cached = new IdleBlocks(blocks);
    free.set(0, blocks);
  }

  boolean has(BlockHash hash) {
    return index.find(hash).isPresent();
  }

  /** The blocks of the longest known prefix of {@code hashes}. */
  int[] match(List<BlockHash> hashes) {
    return index.match(hashes);
  }

  /** How many blocks {@link #take} can give, once these have been shared. */
  int available(int... toShare) {
    long idle = Arrays.stream(toShare).filter(block -> holders[block] == 0).count();
    return free.cardinality() + cached.size() - (int) idle;
  }

  /** Adds a holder to a block that has been matched. */
  void share(int block) {
    cached.remove(block);
    held.set(block);
    holders[block]++;
  }

  /** The lowest free block comes first, so that a prompt's blocks tend to be one byte range. */
  int take() {
    int block = free.nextSetBit(0);
    if (block < 0) {
      block = cached.evict();
      index.remove(block);
    }
    free.clear(block);
    held.set(block);
    holders[block]++;
    return block;
  }

  /**
   * Offers a held block to later claims. It must be fully written, and is never written again. It
   * replaces an idle block with the same content, which would be evicted long before it.
   */
  void publish(int block, BlockHash hash) {
    require(held.get(block), block, "is not held");
    int twin = index.find(hash).orElse(block);
    if (cached.remove(twin)) {
      index.remove(twin);
      free.set(twin);
    }
    index.add(block, hash);
  }

  /** Keeps a held, unpublished block out of use until it is released. */
  void quarantine(int block) {
    require(held.get(block) && !index.contains(block), block, "is not one holder's own");
    held.clear(block);
    quarantined.set(block);
  }

  void release(int block) {
    release(block, false);
  }

  /** For a holder that goes on, but whose window has left the block behind. */
  void pass(int block) {
    release(block, true);
  }

  BlockCounts counts() {
    return new BlockCounts(
        holders.length,
        free.cardinality(),
        cached.size(),
        held.cardinality(),
        quarantined.cardinality());
  }

  private void release(int block, boolean behindWindow) {
    require(holders[block] > 0, block, "has no holder");
    if (--holders[block] > 0) {
      return;
    }
    held.clear(block);
    quarantined.clear(block);
    if (index.contains(block)) {
      cached.add(block, behindWindow);
    } else {
      free.set(block);
    }
  }

  private static void require(boolean holds, int block, String otherwise) {
    if (!holds) {
      throw new IllegalStateException("block " + block + " " + otherwise);
    }
  }
}
