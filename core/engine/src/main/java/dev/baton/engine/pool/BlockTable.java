package dev.baton.engine.pool;

import dev.baton.protocol.BlockHash;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The blocks that one sequence holds, in the order of its tokens. */
public final class BlockTable {
  private final BlockPool pool;
  private final int blockSize;
  private final BlockHash root;

  /** Of the sequence's first full blocks. They outlive a release, since its tokens never change. */
  private final List<BlockHash> hashes = new ArrayList<>();

  private int[] blocks = {};

  /** Blocks [0, published) are whole and may be shared. The rest are this sequence's alone. */
  private int published;

  /** It shares blocks only with tables whose first block follows the same {@code root}. */
  public BlockTable(BlockPool pool, int blockSize, BlockHash root) {
    this.root = root;
    this.pool = pool;
    this.blockSize = blockSize;
  }

  /**
   * Fills an empty table with room for {@code length} tokens, or changes nothing.
   *
   * @param reusable how many of the tokens may come from the cache
   */
  public boolean claim(int[] tokens, int length, int reusable) {
    int full = hashThrough(tokens, reusable);
    Optional<BlockPool.Claim> claim =
        pool.claim(hashes.subList(0, full), Math.ceilDiv(length, blockSize));
    if (claim.isPresent()) {
      blocks = claim.get().blocks();
      published = claim.get().cached();
    }
    return claim.isPresent();
  }

  /** Whether {@link #claim} would succeed. */
  public boolean canClaim(int[] tokens, int length, int reusable) {
    int full = hashThrough(tokens, reusable);
    return pool.canClaim(hashes.subList(0, full), Math.ceilDiv(length, blockSize));
  }

  /** Makes room for {@code length} tokens, at most one block more than now, or changes nothing. */
  public boolean grow(int length) {
    if (length <= blocks.length * blockSize) {
      return true;
    }
    Optional<BlockPool.Claim> claim = pool.claim(List.of(), 1);
    if (claim.isPresent()) {
      blocks = Arrays.copyOf(blocks, blocks.length + 1);
      blocks[blocks.length - 1] = claim.get().blocks()[0];
    }
    return claim.isPresent();
  }

  /** Frees the blocks that {@code length} tokens do not need. None of them may be published. */
  public void trim(int length) {
    int needed = Math.ceilDiv(length, blockSize);
    if (needed < blocks.length) {
      Arrays.stream(blocks, needed, blocks.length).forEach(pool::release);
      blocks = Arrays.copyOf(blocks, needed);
    }
  }

  /** Offers to the prefix cache each full block of the first {@code written} tokens. */
  public void publish(int[] tokens, int written) {
    for (int full = hashThrough(tokens, written); published < full; published++) {
      pool.publish(blocks[published], hashes.get(published));
    }
  }

  /** Lets go of the shared blocks, and quarantines the rest until {@link #release}. */
  public void quarantine() {
    releaseFirst(published);
    Arrays.stream(blocks).forEach(pool::quarantine);
  }

  public void release() {
    releaseFirst(blocks.length);
  }

  /** Not a copy, and never changed in place. */
  public int[] blocks() {
    return blocks;
  }

  public int publishedBlocks() {
    return published;
  }

  /** Last first, so that a prefix is evicted from its end and what is left still matches. */
  private void releaseFirst(int count) {
    for (int i = count - 1; i >= 0; i--) {
      pool.release(blocks[i]);
    }
    blocks = Arrays.copyOfRange(blocks, count, blocks.length);
    published = 0;
  }

  private int hashThrough(int[] tokens, int length) {
    int full = length / blockSize;
    while (hashes.size() < full) {
      BlockHash last = hashes.isEmpty() ? root : hashes.getLast();
      hashes.add(last.followedBy(tokens, hashes.size() * blockSize, blockSize));
    }
    return full;
  }
}
