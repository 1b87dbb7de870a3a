package dev.baton.routing;

import static dev.baton.routing.placement.Disaggregation.ALWAYS;
import static dev.baton.routing.placement.Disaggregation.AUTO;
import static dev.baton.routing.placement.Disaggregation.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Peer;
import java.net.URI;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DisaggregationTest {
  private static final int SHORT = 100;
  private static final int LONG = 1000;
  private static final int[] HISTORY = Rig.prompt(1, 4096);

  @Test
  void thePolicyDecidesWhichPromptsGoToAPrefillNode() {
    assertThat(new Rig(AUTO, "p1", "d1").submit(SHORT).route()).isEqualTo("d1");
    assertThat(new Rig(AUTO, "p1", "d1").submit(LONG).route()).isEqualTo("p1>d1");
    assertThat(new Rig(ALWAYS, "p1", "d1").submit(SHORT).route()).isEqualTo("p1>d1");
    assertThat(new Rig(NEVER, "p1", "d1").submit(LONG).route()).isEqualTo("d1");
  }

  @Test
  void aFollowUpStaysWhereItsCacheIsUnlessItAddsMuch() {
    Rig rig = new Rig(AUTO, "p1", "d1", "d2", "d3");
    rig.cache("p1", HISTORY);
    rig.cache("d2", HISTORY);
    assertThat(rig.submit(Rig.extended(HISTORY, 2, 150)).served()).isEqualTo("d2");
    assertThat(rig.submit(Rig.extended(HISTORY, 3, 3000)).served()).isEqualTo("p1>d2");
  }

  @Test
  void aBurstOfFollowUpsDoesNotPileUpOnOneDecodeNode() {
    Rig rig = new Rig(AUTO, "p1", "d1");
    rig.cache("p1", HISTORY);
    rig.cache("d1", HISTORY);
    assertThat(
            IntStream.range(2, 6).mapToObj(i -> rig.submit(Rig.extended(HISTORY, i, 100)).route()))
        .startsWith("d1")
        .contains("p1>d1");
  }

  @Test
  void aLongFollowUpStaysIfNoPrefillNodeHasItsHistory() {
    Rig rig = new Rig(AUTO, "p1", "d1", "d2");
    int[] history = Rig.prompt(1, 20_000);
    rig.cache("d2", history);
    assertThat(rig.submit(Rig.extended(history, 2, 2000)).route()).isEqualTo("d2");
  }

  @Test
  void withItsPrefillNodeDownAutoFallsBackAndAlwaysRefuses() {
    Rig auto = new Rig(AUTO, "p1", "d1");
    auto.kill("p1");
    assertThat(auto.submit(LONG).attempt().nodes().isFallback()).isTrue();
    assertThat(auto.submit(SHORT).attempt().nodes().isFallback()).isFalse();
    assertThat(auto.routing.obstacle()).isEmpty();

    Rig always = new Rig(ALWAYS, "p1", "d1");
    always.kill("p1");
    assertThat(always.submit(LONG).refusal().message()).startsWith("no prefill node");
    assertThat(always.routing.obstacle()).isPresent();
  }

  @Test
  void plainReplicasAreNoFallback() {
    assertThat(new Rig(AUTO, "d1").submit(LONG).attempt().nodes().isFallback()).isFalse();
  }

  @Test
  void onlyOpenLinksAreUsedAndAlwaysSaysWhyThereIsNone() {
    Rig rig = new Rig(ALWAYS, "p1", "p2", "d1");
    URI d1 = rig.node("d1").url;
    rig.change("d1", node -> node.links.clear());
    assertThat(rig.routing.obstacle().orElseThrow()).contains("negotiating");
    assertThat(rig.routing.cluster().strangersTo(d1)).hasSize(2);

    rig.change("d1", node -> node.failLink("p1", "no allowed path works"));
    assertThat(rig.routing.obstacle().orElseThrow()).contains("no allowed path works");
    assertThat(rig.routing.cluster().strangersTo(d1)).extracting(Peer::id).containsExactly("p2");

    rig.change("d1", node -> node.openLink("p2", 0));
    assertThat(List.of(rig.submit(LONG).route(), rig.submit(LONG).route())).containsOnly("p2>d1");
  }

  @Test
  void onlyEqualFingerprintsArePaired() {
    Rig rig = new Rig(ALWAYS, "p1", "d1", "d2");
    rig.change("d1", node -> node.fingerprint = FakeNode.fingerprint("weights", "tokenizer", 16));
    assertThat(List.of(rig.submit(LONG).route(), rig.submit(LONG).route())).containsOnly("p1>d2");
    rig.kill("d2");
    assertThat(rig.submit(LONG).refusal().message()).contains("block size (64 against 16)");
  }
}
