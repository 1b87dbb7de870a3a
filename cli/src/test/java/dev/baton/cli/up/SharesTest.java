package dev.baton.cli.up;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.cli.up.Shares.Share;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class SharesTest {
  @Test
  void everyCoreIsGivenOutAndEachCardIsSplitAmongItsOwnNodes() {
    assertThat(Shares.divide(Collections.nCopies(3, List.of()), 8, 2, 0.9))
        .containsExactly(
            new Share(3, List.of(0), 0.45),
            new Share(3, List.of(1), 0.9),
            new Share(2, List.of(0), 0.45));
  }

  @Test
  void aNodeThatNamesNoDeviceTakesOneThatNoStageHas() {
    assertThat(Shares.divide(List.of(List.of(), List.of(0, 1)), 2, 3, 0.9))
        .containsExactly(new Share(1, List.of(2), 0.9), new Share(1, List.of(0, 1), 0.9));
  }

  @Test
  void aNodeCountsOnceOnACardAndItsMostCrowdedCardDecides() {
    assertThat(Shares.divide(List.of(List.of(0, 0), List.of(1, 2), List.of(2)), 3, 3, 0.9))
        .extracting(Share::gpuMemory)
        .containsExactly(0.9, 0.45, 0.45);
  }

  @Test
  void weightsThatFitOnceAreRefusedForTwoNodes() {
    Shares.requireRoom(1, 15L << 30, 24L << 30);

    assertThatThrownBy(() -> Shares.requireRoom(2, 15L << 30, 24L << 30))
        .hasMessageContainingAll("in each node", "--nodes 1");
  }

  @Test
  void aNodeGetsAThreadEvenWhenCoresAreShort() {
    assertThat(Shares.divide(Collections.nCopies(4, List.of()), 2, 1, 0.8))
        .hasSize(4)
        .containsOnly(new Share(1, List.of(0), 0.2));
  }
}
