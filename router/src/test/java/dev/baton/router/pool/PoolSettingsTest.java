package dev.baton.router.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.routing.PoolKind;
import dev.baton.routing.placement.Disaggregation;
import java.util.List;
import org.junit.jupiter.api.Test;

class PoolSettingsTest {
  @Test
  void aBatchSizeThatIsMeantForBatonsNodesDoesNotStopTheirRouter() {
    assertThat(withMaxNumSeqs(PoolKind.BATON, 5000).checked("baton.").hasNodes()).isTrue();
  }

  @Test
  void aForeignWorkersLimitIsBounded() {
    assertThatThrownBy(() -> withMaxNumSeqs(PoolKind.VLLM, 5000).checked("baton."))
        .hasMessage("baton.max-num-seqs must be from 1 to 4096");
  }

  private static PoolSettings withMaxNumSeqs(PoolKind kind, int count) {
    return new PoolSettings(
        kind,
        "",
        Disaggregation.AUTO,
        List.of(),
        List.of(),
        List.of(),
        "app=baton",
        8998,
        count,
        "");
  }
}
