package dev.baton.router.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.routing.PoolKind;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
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

  @Test
  void nodesOfAnyRoleAreEnoughForBothRolesIfThereAreTwo() {
    assertThat(listing(PoolKind.BATON, "http://a:1/", "http://b:1").checked("baton.").urls())
        .map(URI::toString)
        .containsExactly("http://a:1", "http://b:1");
    assertThatThrownBy(() -> listing(PoolKind.BATON, "http://a:1").checked("baton."))
        .hasMessageEndingWith("or baton.node-url a second node");
  }

  @Test
  void aForeignWorkerMustBeListedForARole() {
    assertThatThrownBy(() -> listing(PoolKind.VLLM, "http://a:1").checked("baton."))
        .hasMessageStartingWith("baton.node-url is for Baton's nodes");
  }

  private static PoolSettings listing(PoolKind kind, String... nodes) {
    return of(kind, Map.of("disaggregate", "always", "node-url", String.join(",", nodes)));
  }

  private static PoolSettings withMaxNumSeqs(PoolKind kind, int count) {
    return of(kind, Map.of("pod-selector", "app=baton", "max-num-seqs", count));
  }

  private static PoolSettings of(PoolKind kind, Map<String, Object> settings) {
    Map<String, Object> all = new HashMap<>(settings);
    all.put("kind", kind);
    all.putIfAbsent("model", kind.isForeign() ? "" : "org/model");
    return Settings.of(all);
  }
}
