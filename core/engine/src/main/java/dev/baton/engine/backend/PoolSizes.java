package dev.baton.engine.backend;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Decides how many blocks each cache group gets. The first group takes {@code --kv-blocks}, or what
 * a budget leaves. A windowed group after it gets as many, but no more than a full batch can use.
 */
public final class PoolSizes {
  private final List<KvGroup> groups;
  private final BackendSettings settings;

  /** The groups' own sizes are ignored. */
  public PoolSizes(List<KvGroup> groups, BackendSettings settings) {
    this.groups = List.copyOf(groups);
    this.settings = settings;
  }

  /**
   * The groups, sized by {@code --kv-blocks} or else to fit the budget. Each has a block at least,
   * even if that is over the budget.
   *
   * @param maxBlocks bounds a pool that the budget sizes
   */
  public List<KvGroup> within(long budgetBytes, int maxBlocks) {
    Integer given = settings.kvBlocks();
    if (given != null) {
      return sized(given, given);
    }
    List<KvGroup> even = greatest(budgetBytes, maxBlocks, blocks -> sized(blocks, blocks));
    int longest = Math.min(maxBlocks, longest(groups.getFirst()));
    if (even.getFirst().blocks() >= longest) {
      return even;
    }
    // The windowed pools give way to a longer sequence, but by an eighth at most if the batch is
    // first.
    int kept = settings.batchFirst() ? Math.ceilDiv(even.getFirst().blocks() * 7, 8) : 0;
    int first = greatest(budgetBytes, longest, blocks -> sized(blocks, kept)).getFirst().blocks();
    return greatest(budgetBytes, first, blocks -> sized(first, blocks));
  }

  /** The least budget in which one longest sequence fits, and no windowed pool gives way. */
  public long bytesForLongest() {
    int longest = longest(groups.getFirst());
    return bytes(sized(longest, longest));
  }

  public static long bytes(List<KvGroup> groups) {
    return groups.stream().mapToLong(KvGroup::bytes).sum();
  }

  /** Each group at the lesser of its two sizes, with its block bytes from {@code one}. */
  public static List<KvGroup> lesser(List<KvGroup> one, List<KvGroup> other) {
    return IntStream.range(0, one.size())
        .mapToObj(i -> one.get(i).withBlocks(Math.min(one.get(i).blocks(), other.get(i).blocks())))
        .toList();
  }

  /** A windowed group after the first gets {@code wanted}, as far as its bounds allow. */
  private List<KvGroup> sized(int first, int wanted) {
    return IntStream.range(0, groups.size())
        .mapToObj(i -> groups.get(i).withBlocks(i == 0 ? first : later(i, first, wanted)))
        .toList();
  }

  private int later(int index, int first, int wanted) {
    KvGroup group = groups.get(index);
    if (group.window() == null || settings.oneTable()) {
      return first;
    }
    long chunk = Math.ceilDiv(settings.maxBatchTokens(), settings.blockSize());
    long sequences = settings.maxSequences();
    long least = longest(group) + chunk + sequences; // the others may all be short
    long most = (longest(group) + 1L) * sequences + chunk; // one more each for a step ahead
    return (int) Math.min(first, Math.clamp(wanted, least, most));
  }

  private int longest(KvGroup group) {
    return group.blocksHeld(settings.maxModelLength(), settings.blockSize());
  }

  /** The sizes for the greatest number in [1, limit] with which they fit. */
  private static List<KvGroup> greatest(long budget, int limit, IntFunction<List<KvGroup>> sizes) {
    int low = 1;
    int high = limit;
    while (low < high) {
      int middle = high - (high - low) / 2;
      if (bytes(sizes.apply(middle)) <= budget) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return sizes.apply(low);
  }
}
