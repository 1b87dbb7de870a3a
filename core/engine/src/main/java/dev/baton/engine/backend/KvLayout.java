package dev.baton.engine.backend;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * The shape of a KV cache: one pool for each cache group, each with block numbers of its own.
 *
 * @param type names the element type and the arrangement within a block; blocks can move between
 *     two caches of one model only if it and the block size are equal
 * @param blockSize in tokens
 * @param groups the model's full group, if it has one, is first
 */
public record KvLayout(String type, int blockSize, List<KvGroup> groups) {
  public KvLayout {
    groups = List.copyOf(groups);
  }

  /** Of one group without a window. */
  public KvLayout(String type, int blockSize, long blockBytes, int blocks) {
    this(type, blockSize, List.of(new KvGroup(null, blockBytes, blocks)));
  }

  /**
   * With a drafter's regions, which make each block of the {@link #fullGroup} longer. If the model
   * has none, they are one of their own, with as many blocks as the first.
   */
  public KvLayout with(List<KvRegion> drafters) {
    if (drafters.isEmpty()) {
      return this;
    }
    long added = drafters.stream().mapToLong(KvRegion::blockBytes).sum();
    List<KvGroup> all = new ArrayList<>(groups);
    if (all.getFirst().window() == null) {
      all.set(0, new KvGroup(null, all.getFirst().blockBytes() + added, blocks()));
    } else {
      all.add(new KvGroup(null, added, blocks()));
    }
    return new KvLayout(type, blockSize, all);
  }

  /** The first group without a window. */
  public OptionalInt fullGroup() {
    return IntStream.range(0, groups.size())
        .filter(i -> groups.get(i).window() == null)
        .findFirst();
  }

  /**
   * Where a block starts if the pools are seen as one memory, as a transfer sees them: block 0 of
   * each group in turn, then block 1 of each, and so on.
   */
  public long offset(int group, int block) {
    long offset = 0;
    for (int index = 0; index < groups.size(); index++) {
      offset += (index < group ? block + 1L : block) * groups.get(index).blockBytes();
    }
    return offset;
  }

  /** The size of the first group's pool, which is what {@code --kv-blocks} sets. */
  public int blocks() {
    return groups.getFirst().blocks();
  }

  /** Of one block in every group. */
  public long blockBytes() {
    long bytes = 0;
    for (KvGroup group : groups) {
      bytes += group.blockBytes();
    }
    return bytes;
  }

  public long bytes() {
    return groups.stream().mapToLong(KvGroup::bytes).sum();
  }

  public int blocksFor(int tokens) {
    return Math.ceilDiv(tokens, blockSize);
  }

  /** The most blocks that a sequence of so many tokens needs of any one pool. */
  public int blocksHeld(int tokens) {
    return groups.stream()
        .mapToInt(group -> group.blocksHeld(tokens, blockSize))
        .max()
        .orElseThrow();
  }

  /** The most tokens of one sequence. A pool that has room for its window sets no bound. */
  public int longestSequence() {
    long longest = Integer.MAX_VALUE;
    for (KvGroup group : groups) {
      if (group.blocks() < group.blocksHeld(Integer.MAX_VALUE, blockSize)) {
        longest = Math.min(longest, (long) group.blocks() * blockSize);
      }
    }
    return (int) longest;
  }

  /** How many sequences can fill their windows, if a windowed pool is smaller than the first. */
  public OptionalInt fullWindows(int maxLength) {
    return groups.stream()
        .filter(group -> group.blocks() < blocks())
        .mapToInt(group -> group.blocks() / group.blocksHeld(maxLength, blockSize))
        .min();
  }

  /**
   * Checks every entry of the slice's tables that a pass reads.
   *
   * @throws IndexOutOfBoundsException if one is missing or lies outside its pool
   */
  public void check(Slice slice) {
    int end = blocksFor(slice.to());
    for (int index = 0; index < groups.size(); index++) {
      KvGroup group = groups.get(index);
      int[] table = slice.table(index);
      for (int entry = group.firstBlock(slice.from(), blockSize); entry < end; entry++) {
        Objects.checkIndex(table[entry], group.blocks());
      }
    }
  }
}
