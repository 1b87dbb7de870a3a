package dev.baton.engine.pool;

import dev.baton.engine.backend.KvLayout;
import dev.baton.protocol.BlockHash;
import dev.baton.protocol.BlockRun;
import dev.baton.protocol.PrefixHit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The blocks that one sequence holds, in a table for each cache group. */
public final class BlockTables {
  /**
   * Room that could be had at the moment when it was asked for.
   *
   * @param position from which the sequence goes on; all before it is cached or is to be received
   */
  public record Claim(List<BlockHash> reusable, int position, int length) {}

  private final KvLayout layout;
  private final List<BlockPool> pools;
  private final PrefixHit prefixHit;
  private final BlockHash root;
  private final List<BlockTable> tables = new ArrayList<>();

  /** Of the sequence's first full blocks. They outlive a release, since its tokens never change. */
  private final List<BlockHash> hashes = new ArrayList<>();

  BlockTables(KvLayout layout, List<BlockPool> pools, PrefixHit prefixHit, BlockHash root) {
    this.layout = layout;
    this.pools = pools;
    this.prefixHit = prefixHit;
    this.root = root;
    for (int group = 0; group < pools.size(); group++) {
      tables.add(new BlockTable(pools.get(group), layout.groups().get(group), layout.blockSize()));
    }
  }

  /** To compute {@code length} tokens after the longest hit within the first {@code reusable}. */
  public Claim toCompute(int[] tokens, int length, int reusable) {
    List<BlockHash> whole = hashesOf(tokens, reusable);
    int hit =
        prefixHit.longest(whole.size(), (group, block) -> pools.get(group).has(whole.get(block)));
    return new Claim(whole.subList(0, hit), hit * layout.blockSize(), length);
  }

  /** To receive {@code length} tokens. Nothing is computed, so each group keeps what it has. */
  public Claim toReceive(int[] tokens, int length) {
    return new Claim(hashesOf(tokens, length), length, length);
  }

  public boolean canTake(Claim claim) {
    return tables.stream().allMatch(t -> t.canClaim(claim.reusable, claim.position, claim.length));
  }

  /** Fills the empty tables, or changes nothing. */
  public boolean take(Claim claim) {
    boolean fits = canTake(claim);
    if (fits) {
      tables.forEach(table -> table.claim(claim.reusable, claim.position, claim.length));
    }
    return fits;
  }

  /** Makes room for as many of the first {@code length} tokens as it can, and says how many. */
  public int growToward(int length) {
    int end = layout.blocksFor(length);
    for (BlockTable table : tables) {
      end = table.reach(end);
    }
    for (BlockTable table : tables) {
      table.growTo(end);
    }
    return Math.min(length, end * layout.blockSize());
  }

  /** Makes room for {@code length} tokens, at most one block more than now, or changes nothing. */
  public boolean grow(int length) {
    return growToward(length) == length;
  }

  /** Frees the blocks that {@code length} tokens do not need. None of them may be published. */
  public void trim(int length) {
    tables.forEach(table -> table.trim(layout.blocksFor(length)));
  }

  /**
   * The first {@code written} of {@code length} tokens have their KV. Offers each full block to the
   * prefix cache, and moves the windows on.
   */
  public void written(int[] tokens, int written, int length) {
    List<BlockHash> whole = hashesOf(tokens, written);
    for (BlockTable table : tables) {
      table.publish(whole);
      table.slide(written, length);
    }
  }

  /** Lets go of the shared blocks, and quarantines the rest until {@link #release}. */
  public void quarantine() {
    tables.forEach(BlockTable::quarantine);
  }

  public void release() {
    trim(0);
  }

  /** For a slice. They stay right for the positions that have room now, while it is under way. */
  public int[][] entries() {
    int[][] entries = new int[tables.size()][];
    Arrays.setAll(entries, group -> tables.get(group).entries());
    return entries;
  }

  /** For each group, the blocks of {@code length} tokens that were not cached. */
  public List<BlockRun> unwritten(int length) {
    return IntStream.range(0, tables.size())
        .mapToObj(group -> run(group, tables.get(group).published(), layout.blocksFor(length)))
        .toList();
  }

  /**
   * Those of entries [from, to) that another node needs to go on after {@code length} tokens. If it
   * needs none, that is one empty run, which tells it that the prompt is making progress.
   */
  public List<BlockRun> toLend(int from, int to, int length) {
    List<BlockRun> runs = new ArrayList<>();
    for (int group = 0; group < tables.size(); group++) {
      int first = Math.max(from, layout.groups().get(group).firstKept(length, layout.blockSize()));
      if (first < to) {
        runs.add(run(group, first, to));
      }
    }
    if (runs.isEmpty()) {
      int first = layout.groups().getFirst().firstKept(length, layout.blockSize());
      runs.add(run(0, first, first));
    }
    return runs;
  }

  private BlockRun run(int group, int from, int to) {
    int[] entries = tables.get(group).entries();
    return new BlockRun(group, from, IntStream.range(from, to).map(i -> entries[i]).toArray());
  }

  /** A view, which lasts until the next call. */
  private List<BlockHash> hashesOf(int[] tokens, int length) {
    int blockSize = layout.blockSize();
    while (hashes.size() < length / blockSize) {
      BlockHash last = hashes.isEmpty() ? root : hashes.getLast();
      hashes.add(last.followedBy(tokens, hashes.size() * blockSize, blockSize));
    }
    return hashes.subList(0, length / blockSize);
  }
}
