package dev.baton.engine.backend;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class PoolSizesTest {
  /** A longest sequence has 2,048 blocks, and a chunk 64. */
  private static final BackendSettings SETTINGS =
      new BackendSettings(64, null, 1, 4096, 32, 131_072, 1);

  private static final KvGroup FULL = KvGroup.unsized(null, 1);

  /** A sequence holds 17 blocks of it. */
  private static final KvGroup WINDOWED = KvGroup.unsized(1024, 5);

  private static final int FULL_BATCH = 32 * 18 + 64;

  @Test
  void aLoneGroupTakesTheWholeBudget() {
    assertThat(sizes(SETTINGS, 1000, FULL)).containsExactly(1000);
    assertThat(sizes(SETTINGS, 100_000, WINDOWED)).containsExactly(20_000);
  }

  @Test
  void aWindowedPoolGetsNoMoreThanAFullBatchCanUse() {
    assertThat(sizes(SETTINGS, 100_000, FULL, WINDOWED))
        .containsExactly(100_000 - 5 * FULL_BATCH, FULL_BATCH);
  }

  @Test
  void aWindowedPoolGivesWayToOneLongestSequenceButKeepsRoomForShortOnes() {
    int least = 17 + 64 + 32;
    assertThat(sizes(SETTINGS, 3548, FULL, WINDOWED)).containsExactly(2048, 300);
    assertThat(sizes(SETTINGS, 2000, FULL, WINDOWED)).containsExactly(2000 - 5 * least, least);
  }

  @Test
  void itGivesWayByAnEighthAtMostIfTheBatchComesFirst() {
    assertThat(sizes(SETTINGS.withBatchFirst(), 2400, FULL, WINDOWED)).containsExactly(650, 350);
  }

  @Test
  void theBudgetForOneLongestSequenceLeavesAFullBatchItsWindows() {
    long budget = new PoolSizes(List.of(FULL, WINDOWED), SETTINGS).bytesForLongest();

    assertThat(sizes(SETTINGS, budget, FULL, WINDOWED)).containsExactly(2048, FULL_BATCH);
  }

  @Test
  void aWindowedPoolThatHasGivenWayBoundsTheSequencesThatFillTheirWindows() {
    assertThat(layout(FULL.withBlocks(2048), WINDOWED.withBlocks(51)).fullWindows(9999))
        .hasValue(3);
    assertThat(layout(FULL.withBlocks(51), WINDOWED.withBlocks(51)).fullWindows(9999)).isEmpty();
  }

  @Test
  void kvBlocksSizesTheFirstPoolAndBoundsTheOthers() {
    assertThat(sizes(SETTINGS.withKvBlocks(50), 0, FULL, WINDOWED)).containsExactly(50, 50);
    assertThat(sizes(SETTINGS.withKvBlocks(5000), 0, FULL, WINDOWED))
        .containsExactly(5000, FULL_BATCH);
    assertThat(sizes(SETTINGS.withOneTable(5000), 0, FULL, WINDOWED)).containsExactly(5000, 5000);
  }

  @Test
  void onlyAPoolThatCannotHoldItsWindowBoundsASequence() {
    assertThat(layout(WINDOWED.withBlocks(17)).longestSequence()).isEqualTo(Integer.MAX_VALUE);
    assertThat(layout(WINDOWED.withBlocks(16)).longestSequence()).isEqualTo(16 * 64);
    assertThat(layout(FULL.withBlocks(99), WINDOWED.withBlocks(17)).longestSequence())
        .isEqualTo(99 * 64);
  }

  private static KvLayout layout(KvGroup... groups) {
    return new KvLayout("test", 64, List.of(groups));
  }

  private static List<Integer> sizes(BackendSettings settings, long budget, KvGroup... groups) {
    return new PoolSizes(List.of(groups), settings)
        .within(budget, Integer.MAX_VALUE).stream().map(KvGroup::blocks).toList();
  }
}
