package dev.baton.routing.index;

import dev.baton.protocol.CacheEvent;
import org.jspecify.annotations.Nullable;

/**
 * A copy of one boot's set of cached blocks, or a guess at it from the prompts that it was sent.
 */
public final class NodeCache {
  /** For each block of the node's pool, cached or not. */
  public static final int BYTES_PER_BLOCK = KeySet.SLOTS_PER_KEY * Long.BYTES;

  /** Of one node, whatever pool it claims to have: 16 MiB. Blocks beyond it go unnoticed. */
  public static final int MAX_BLOCKS = 1 << 20;

  private KeySet keys;

  /** Of a guess: what {@code keys} held before it last started afresh. */
  private @Nullable KeySet older;

  private long due;

  public NodeCache(int poolBlocks) {
    keys = new KeySet(Math.clamp(poolBlocks, 0, MAX_BLOCKS));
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

  /** How many of the prompt's first blocks the node has. */
  public int match(PromptHashes prompt) {
    int blocks = 0;
    while (has(prompt, blocks)) {
      blocks++;
    }
    return blocks;
  }

  public boolean has(PromptHashes prompt, int block) {
    return block < prompt.blocks()
        && (keys.contains(prompt.key(block))
            || (older != null && older.contains(prompt.key(block))));
  }

  /**
   * Where a run of blocks that reaches {@code from} ends, in logarithmic time. It is never below
   * {@link #match}, and is above it only if the node has lost a block and kept a later one.
   */
  public int reach(PromptHashes prompt, int from) {
    int low = from;
    int step = 1;
    while (has(prompt, low + step - 1)) {
      low += step;
      step *= 2;
    }
    for (step /= 2; step > 0; step /= 2) {
      if (has(prompt, low + step - 1)) {
        low += step;
      }
    }
    return low;
  }

  public long bytes() {
    return keys.bytes() + (older == null ? 0 : older.bytes());
  }
}
