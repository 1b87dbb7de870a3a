package dev.baton.router.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.routing.PoolKind;
import dev.baton.routing.placement.Disaggregation;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;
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
    List<URI> urls = Stream.of(nodes).map(URI::create).toList();
    return new PoolSettings(
        kind, "", Disaggregation.ALWAYS, urls, List.of(), List.of(), "", 8998, 1, "");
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
