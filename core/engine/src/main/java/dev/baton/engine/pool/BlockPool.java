package dev.baton.engine.pool;

import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.BlockHash;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.SequencedSet;

/**
 * Keeps each block in one of four states: free, cached (nobody holds it, but its content is known),
 * held, or quarantined (its holder has given up, but a read may still write to it).
 */
public final class BlockPool {
  /** Blocks newly held, of which the first {@code cached} already have their content. */
  public record Claim(int[] blocks, int cached) {}

  private final PrefixIndex index = new PrefixIndex();
  private final int[] holders;
  private final BitSet free = new BitSet();
  private final BitSet held = new BitSet();
  private final BitSet quarantined = new BitSet();

  /** Least recently used first. */
  private final SequencedSet<Integer> cached = new LinkedHashSet<>();

  public BlockPool(int blocks) {
    holders = new int[blocks];
    free.set(0, blocks);
  }

  /**
   * Holds {@code count} blocks, starting with as much of {@code prefix} as is cached. If that many
   * cannot be had it changes nothing.
   */
  public Optional<Claim> claim(List<BlockHash> prefix, int count) {
    int[] match = index.match(prefix);
    if (!hasRoom(match, count)) {
      return Optional.empty();
    }
    int[] blocks = Arrays.copyOf(match, count);
    for (int i = 0; i < count; i++) {
      if (i >= match.length) {
        blocks[i] = takeUnused();
      }
      cached.remove(blocks[i]);
      held.set(blocks[i]);
      holders[blocks[i]]++;
    }
    return Optional.of(new Claim(blocks, match.length));
  }

  /** Whether {@link #claim} would succeed. */
  public boolean canClaim(List<BlockHash> prefix, int count) {
    return hasRoom(index.match(prefix), count);
  }

  /** Offers a held block to later claims. It must be fully written, and is never written again. */
  public void publish(int block, BlockHash hash) {
    require(held.get(block), block, "is not held");
    index.add(block, hash);
  }

  /** Keeps a held, unpublished block out of use until it is released. */
  public void quarantine(int block) {
    require(held.get(block) && !index.contains(block), block, "is not one holder's own");
    held.clear(block);
    quarantined.set(block);
  }

  public void release(int block) {
    require(holders[block] > 0, block, "has no holder");
    if (--holders[block] > 0) {
      return;
    }
    held.clear(block);
    quarantined.clear(block);
    if (index.contains(block)) {
      cached.addLast(block);
    } else {
      free.set(block);
    }
  }

  public CacheFeed feed() {
    return index.feed();
  }

  public BlockCounts counts() {
    return new BlockCounts(
        holders.length,
        free.cardinality(),
        cached.size(),
        held.cardinality(),
        quarantined.cardinality());
  }

  private boolean hasRoom(int[] match, int count) {
    long idleInMatch = Arrays.stream(match).filter(cached::contains).count();
    return count - match.length <= free.cardinality() + cached.size() - idleInMatch;
  }

  /** The lowest free block comes first, so that a prompt's blocks tend to be one byte range. */
  private int takeUnused() {
    if (free.isEmpty()) {
      int evicted = cached.removeFirst();
      index.remove(evicted);
      return evicted;
    }
    int block = free.nextSetBit(0);
    free.clear(block);
    return block;
  }

  private static void require(boolean holds, int block, String otherwise) {
    if (!holds) {
      throw new IllegalStateException("block " + block + " " + otherwise);
    }
  }
}
