package dev.baton.engine.backend;

import dev.baton.model.block.CacheGroup;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * The pool of one cache group. A block holds its tokens' keys and values for the group's layers, in
 * their order.
 *
 * @param window position {@code p} sees (p - window, p]; null if it sees all that came before
 * @param blockBytes over all regions
 */
public record KvGroup(@Nullable Integer window, long blockBytes, int blocks) {
  /** A group that {@link PoolSizes} has yet to size. */
  public static KvGroup unsized(@Nullable Integer window, long blockBytes) {
    return new KvGroup(window, blockBytes, 0);
  }

  /** One for each of a model's groups. */
  public static List<KvGroup> allUnsized(List<CacheGroup> groups, int blockSize) {
    return groups.stream().map(group -> unsized(group, blockSize)).toList();
  }

  private static KvGroup unsized(CacheGroup group, int blockSize) {
    OptionalInt window = group.spec().window();
    return unsized(window.isPresent() ? window.getAsInt() : null, group.blockBytes(blockSize));
  }

  public KvGroup withBlocks(int count) {
    return new KvGroup(window, blockBytes, count);
  }

  public long bytes() {
    return blocks * blockBytes;
  }

  /** The first entry of a table that {@code position} reads. */
  public int firstBlock(int position, int blockSize) {
    return window == null ? 0 : Math.max(0, position - window + 1) / blockSize;
  }

  /**
   * The first entry that a sequence keeps once it has come to {@code position}. It goes by the
   * start of that block, so that a later prompt can hit there.
   */
  public int firstKept(int position, int blockSize) {
    return firstBlock(position - position % blockSize, blockSize);
  }

  /** How many blocks before its own a position may read; null if it reads all. */
  public @Nullable Integer windowBlocks(int blockSize) {
    return window == null ? null : Math.ceilDiv(window - 1, blockSize);
  }

  /** The blocks that a sequence of so many tokens cannot do without. */
  public int blocksHeld(int tokens, int blockSize) {
    int all = Math.ceilDiv(tokens, blockSize);
    Integer before = windowBlocks(blockSize);
    return before == null ? all : Math.min(all, before + 1);
  }
}
