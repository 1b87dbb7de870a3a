package dev.baton.cli.up;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.cli.up.Shares.Share;
import org.junit.jupiter.api.Test;

class SharesTest {
  @Test
  void everyCoreIsGivenOutAndEachCardIsSplitAmongItsOwnNodes() {
    assertThat(Shares.divide(3, 8, 2, 0.9))
        .containsExactly(new Share(3, 0, 0.45), new Share(3, 1, 0.9), new Share(2, 0, 0.45));
  }

  @Test
  void aNodeGetsAThreadEvenWhenCoresAreShort() {
    assertThat(Shares.divide(4, 2, 1, 0.8)).hasSize(4).containsOnly(new Share(1, 0, 0.2));
  }
}
