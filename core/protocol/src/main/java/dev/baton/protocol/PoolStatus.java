package dev.baton.protocol;

import org.jspecify.annotations.Nullable;

/**
 * The pool of one cache group on a node.
 *
 * @param windowBlocks how many blocks before its own a position may read; null if it reads all
 */
public record PoolStatus(@Nullable Integer windowBlocks, long blockBytes, BlockCounts blocks) {
  public PoolStatus {
    if (windowBlocks != null && windowBlocks < 0) {
      throw new IllegalArgumentException("a window cannot be negative");
    }
  }

  /** How many of a sequence's blocks, or of its tokens, lie in its window. */
  public long inWindow(long count, int perBlock) {
    return windowBlocks == null ? count : Math.min(count, (windowBlocks + 1L) * perBlock);
  }
}
