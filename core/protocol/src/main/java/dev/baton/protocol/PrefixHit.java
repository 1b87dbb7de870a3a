package dev.baton.protocol;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rule for a prefix hit, which a node applies and a router predicts. A hit ends at a block
 * boundary. It needs all of a full group's blocks before that, and a windowed group's last few.
 */
public final class PrefixHit {
  /** Whether a group has the prompt's block with this number. */
  public interface Lookup {
    boolean has(int group, int block);
  }

  /** For each group, how many blocks before the boundary it needs. */
  private final int[] needed;

  public PrefixHit(List<PoolStatus> pools) {
    needed = pools.stream().mapToInt(pool -> orAll(pool.windowBlocks())).toArray();
  }

  /** The longest hit, in blocks, up to {@code limit}. */
  public int longest(int limit, Lookup cache) {
    int hit = limit;
    for (int group = 0, agreed = 0; agreed < needed.length; group = (group + 1) % needed.length) {
      int own = longestIn(group, hit, cache);
      agreed = own == hit ? agreed + 1 : 1;
      hit = own;
    }
    return hit;
  }

  /** A block that is missing rules out every later boundary whose window it is in. */
  private int longestIn(int group, int limit, Lookup cache) {
    int hit = limit;
    while (true) {
      int from = Math.max(0, hit - needed[group]);
      int block = from;
      while (block < hit && cache.has(group, block)) {
        block++;
      }
      if (block == hit || from == 0) {
        return block;
      }
      hit = block;
    }
  }

  private static int orAll(@Nullable Integer windowBlocks) {
    return windowBlocks == null ? Integer.MAX_VALUE : windowBlocks;
  }
}
