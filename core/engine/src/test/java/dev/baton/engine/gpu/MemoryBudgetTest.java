package dev.baton.engine.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.engine.backend.BackendSettings;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
  private static final long GIB = 1L << 30;
  private static final long BLOCK = 8 << 20;

  @Test
  void thePoolIsWhatTheShareLeavesWhoeverStartedFirst() {
    BackendSettings half = settings(null, 0.5);

    assertThat(new MemoryBudget(80 * GIB, 79 * GIB, 15 * GIB, BLOCK).blocks(half))
        .isEqualTo(24 * 128)
        .isEqualTo(new MemoryBudget(80 * GIB, 39 * GIB, 15 * GIB, BLOCK).blocks(half));
  }

  @Test
  void aModelBeyondItsShareSaysHowMuchItNeeds() {
    MemoryBudget budget = new MemoryBudget(24 * GIB, 24 * GIB, 15 * GIB, BLOCK);

    assertThatThrownBy(() -> budget.blocks(settings(null, 0.5)))
        .hasMessageContainingAll(
            "needs 16.0 GiB", "12.0 GiB of 24.0 GiB", "--gpu-memory-utilization");
  }

  @Test
  void aGivenPoolIsBoundOnlyByFreeMemory() {
    MemoryBudget budget = new MemoryBudget(24 * GIB, 20 * GIB, 15 * GIB, BLOCK);

    assertThat(budget.blocks(settings(640, 0.1))).isEqualTo(640);
    assertThatThrownBy(() -> budget.blocks(settings(641, 0.1)))
        .hasMessageContainingAll("641 KV blocks", "20.0 GiB of 24.0 GiB are free", "--kv-blocks");
  }

  @Test
  void aTinyModelGetsABoundedPool() {
    assertThat(new MemoryBudget(80 * GIB, 80 * GIB, GIB, 4096).blocks(settings(null, 0.9)))
        .isEqualTo(MemoryBudget.MAX_DEFAULT_BLOCKS);
  }

  private static BackendSettings settings(Integer blocks, double share) {
    return new BackendSettings(64, blocks, share, 512, 8, 4096, 1);
  }
}
