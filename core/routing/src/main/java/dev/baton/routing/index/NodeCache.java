package dev.baton.routing.index;

import dev.baton.protocol.BlockHash;
import dev.baton.protocol.CacheEvent;
import dev.baton.protocol.PoolStatus;
import dev.baton.protocol.PrefixHit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A copy of one boot's set of cached blocks, or a guess at it from the prompts that it was sent.
 */
public final class NodeCache {
  /** For each block of the node's pools, cached or not. */
  public static final int BYTES_PER_BLOCK = KeySet.SLOTS_PER_KEY * Long.BYTES;

  /** Of one node, whatever pool it claims to have: 16 MiB. Blocks beyond it go unnoticed. */
  public static final int MAX_BLOCKS = 1 << 20;

  private final PrefixHit prefixHit;
  private final boolean firstIsFull;
  private KeySet keys;

  /** Of a guess: what {@code keys} held before it last started afresh. */
  private @Nullable KeySet older;

  private long due;

  public NodeCache(List<PoolStatus> pools) {
    long blocks = pools.stream().mapToLong(pool -> pool.blocks().total()).sum();
    keys = new KeySet(Math.clamp(blocks, 0, MAX_BLOCKS));
    prefixHit = new PrefixHit(pools);
    firstIsFull = pools.getFirst().windowBlocks() == null;
  }

  /** False after a gap. The copy is then empty until a new stream begins. */
  public boolean apply(CacheEvent event) {
    if (event.sequence() == 0 || event.sequence() != due) {
      keys.clear();
      due = 0;
    }
    if (event.sequence() != due) {
      return false;
    }
    due++;
    event.removed().forEach(hash -> keys.remove(KeySet.keyOf(hash)));
    event.stored().forEach(hash -> keys.add(KeySet.keyOf(hash)));
    return true;
  }

  /**
   * Takes the node to have cached the prompt. A block is forgotten once between half a pool and a
   * whole pool of others have been sent after it, and a prompt loses its end before its start.
   */
  public void assume(PromptHashes prompt) {
    int half = keys.capacity() / 2;
    for (int block = Math.min(prompt.blocks(), half) - 1; block >= 0; block--) {
      if (keys.size() >= half) {
        KeySet emptied = older == null ? new KeySet(keys.capacity()) : older;
        emptied.clear();
        older = keys;
        keys = emptied;
      }
      keys.add(prompt.key(block));
    }
  }

  /** How many of the prompt's first blocks the node need not compute. */
  public int match(PromptHashes prompt) {
    return prefixHit.longest(prompt.blocks(), (group, block) -> has(prompt, group, block));
  }

  public boolean has(PromptHashes prompt, int group, int block) {
    if (block >= prompt.blocks()) {
      return false;
    }
    long key = KeySet.keyOf(BlockHash.highInGroup(prompt.key(block), group));
    return keys.contains(key) || (older != null && older.contains(key));
  }

  /** False only if the match ends before this block. With a full group it is one look-up. */
  public boolean mayMatch(PromptHashes prompt, int block) {
    return firstIsFull ? has(prompt, 0, block) : match(prompt) > block;
  }

  /**
   * Where a run of blocks that reaches {@code from} ends, in logarithmic time if there is a full
   * group. It is never below {@link #match}, and is above it only if the node has lost a window, or
   * has lost a block and kept a later one.
   */
  public int reach(PromptHashes prompt, int from) {
    if (!firstIsFull) {
      return match(prompt);
    }
    int low = from;
    int step = 1;
    while (has(prompt, 0, low + step - 1)) {
      low += step;
      step *= 2;
    }
    for (step /= 2; step > 0; step /= 2) {
      if (has(prompt, 0, low + step - 1)) {
        low += step;
      }
    }
    return low;
  }

  public long bytes() {
    return keys.bytes() + (older == null ? 0 : older.bytes());
  }
}
