package dev.baton.engine.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvGroup;
import dev.baton.engine.backend.PoolSizes;
import java.util.List;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
  private static final long GIB = 1L << 30;
  private static final long BLOCK = 8 << 20;

  @Test
  void thePoolIsWhatTheShareLeavesWhoeverStartedFirst() {
    BackendSettings half = settings(null, 0.5);

    assertThat(budget(80 * GIB, 79 * GIB, 15 * GIB, BLOCK).pools(half).getFirst().blocks())
        .isEqualTo(24 * 128)
        .isEqualTo(budget(80 * GIB, 39 * GIB, 15 * GIB, BLOCK).pools(half).getFirst().blocks());
  }

  @Test
  void aModelBeyondItsShareSaysHowMuchItNeeds() {
    MemoryBudget budget = budget(24 * GIB, 24 * GIB, 15 * GIB, BLOCK);

    assertThatThrownBy(() -> budget.pools(settings(null, 0.5)).getFirst().blocks())
        .hasMessageContainingAll(
            "needs 16.0 GiB", "12.0 GiB of 24.0 GiB", "--gpu-memory-utilization");
  }

  @Test
  void aGivenPoolIsBoundOnlyByFreeMemory() {
    MemoryBudget budget = budget(24 * GIB, 20 * GIB, 15 * GIB, BLOCK);

    assertThat(budget.pools(settings(640, 0.1)).getFirst().blocks()).isEqualTo(640);
    assertThatThrownBy(() -> budget.pools(settings(641, 0.1)).getFirst().blocks())
        .hasMessageContainingAll("641 KV blocks", "20.0 GiB of 24.0 GiB are free", "--kv-blocks");
  }

  @Test
  void poolsOfSeveralGroupsShareTheRoomAndAWindowTakesLittleOfIt() {
    List<KvGroup> groups = List.of(KvGroup.unsized(null, BLOCK), KvGroup.unsized(128, 5 * BLOCK));
    List<KvGroup> pools =
        new MemoryBudget(80 * GIB, 80 * GIB, 15 * GIB, groups).pools(settings(null, 0.5));

    assertThat(PoolSizes.bytes(pools)).isBetween(24 * GIB - BLOCK, 24 * GIB);
    assertThat(pools.getLast().bytes()).isLessThan(2 * GIB);
  }

  @Test
  void aTinyModelGetsABoundedPool() {
    assertThat(budget(80 * GIB, 80 * GIB, GIB, 4096).pools(settings(null, 0.9)).getFirst().blocks())
        .isEqualTo(MemoryBudget.MAX_DEFAULT_BLOCKS);
  }

  private static MemoryBudget budget(long total, long free, long model, long block) {
    return new MemoryBudget(total, free, model, List.of(KvGroup.unsized(null, block)));
  }

  private static BackendSettings settings(Integer blocks, double share) {
    return new BackendSettings(64, blocks, share, 512, 8, 4096, 1);
  }
}
