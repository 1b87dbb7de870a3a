package dev.baton.routing.placement;

import static dev.baton.routing.Fleet.LIMIT;
import static dev.baton.routing.Fleet.MODEL;
import static dev.baton.routing.Fleet.fingerprint;
import static dev.baton.routing.Fleet.status;
import static dev.baton.routing.Fleet.url;
import static dev.baton.routing.placement.Disaggregation.ALWAYS;
import static dev.baton.routing.placement.Disaggregation.AUTO;
import static dev.baton.routing.placement.Disaggregation.MIN_REMOTE_TOKENS;
import static dev.baton.routing.placement.Disaggregation.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.LinkStatus;
import dev.baton.routing.Fleet;
import dev.baton.routing.cluster.Cluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PlacerTest {
  private static final Demand SHORT = Demand.fresh(MIN_REMOTE_TOKENS - 1);
  private static final Demand LONG = Demand.fresh(MIN_REMOTE_TOKENS);

  @Test
  void thePolicyDecidesWhichPromptsGoToAPrefillNode() {
    Cluster cluster = Fleet.of("p1", "d1");
    assertThat(route(new Placer(cluster, AUTO).place(SHORT))).isEqualTo("d1");
    assertThat(route(new Placer(cluster, AUTO).place(LONG))).isEqualTo("p1>d1");
    assertThat(route(new Placer(cluster, ALWAYS).place(SHORT))).isEqualTo("p1>d1");
    assertThat(route(new Placer(cluster, NEVER).place(LONG))).isEqualTo("d1");
  }

  @Test
  void aSiteIsUsedWhateverItsLoadUntilItsNodesAreGone() {
    Cluster cluster = Fleet.of("p1", "p2", "d1", "d2");
    Placer placer = new Placer(cluster, ALWAYS);
    assertThat(route(placer.place(LONG, new Site("d2", null)))).isEqualTo("d2");
    assertThat(route(placer.place(LONG, new Site("d2", "p2")))).isEqualTo("p2>d2");
    cluster.refused(url("p2"), 1);
    assertThat(route(placer.place(LONG, new Site("d1", "p2")))).startsWith("p1>");
    cluster.refused(url("d2"), 1);
    assertThat(route(placer.place(LONG, new Site("d2", null)))).isEqualTo("p1>d1");
  }

  @Test
  void withItsPrefillNodeDownAutoFallsBackAndAlwaysRefuses() {
    Cluster cluster = Fleet.of("p1", "d1");
    cluster.refused(url("p1"), 1);
    assertThat(route(new Placer(cluster, AUTO).place(LONG))).isEqualTo("d1 as a fallback");
    assertThat(new Placer(cluster, AUTO).obstacle()).isEmpty();
    assertThat(route(new Placer(cluster, ALWAYS).place(LONG))).startsWith("no prefill node");
    assertThat(new Placer(cluster, ALWAYS).obstacle()).isPresent();
  }

  @Test
  void onlyOpenLinksAreUsedAndAlwaysSaysWhyThereIsNone() {
    Cluster cluster = Fleet.of("p1", "p2", "d1");
    LinkStatus failed = Fleet.link("p1", "d1", LinkStatus.State.FAILED, "no allowed path works");
    LinkStatus open = Fleet.link("p2", "d1", LinkStatus.State.OPEN, null);
    Placer always = new Placer(cluster, ALWAYS);

    cluster.heard(url("d1"), status("d1", Fleet.MODEL, LIMIT, List.of()), 1);
    assertThat(route(always.place(LONG))).contains("negotiating");
    assertThat(cluster.strangersTo(url("d1"))).hasSize(2);

    cluster.heard(url("d1"), status("d1", Fleet.MODEL, LIMIT, List.of(failed)), 2);
    assertThat(route(always.place(LONG))).contains("no allowed path works");
    assertThat(route(new Placer(cluster, AUTO).place(LONG))).isEqualTo("d1 as a fallback");
    assertThat(cluster.strangersTo(url("d1")))
        .singleElement()
        .hasFieldOrPropertyWithValue("id", "p2");

    cluster.heard(url("d1"), status("d1", Fleet.MODEL, LIMIT, List.of(failed, open)), 3);
    assertThat(route(always.place(LONG))).isEqualTo("p2>d1");
    assertThat(route(always.place(LONG))).isEqualTo("p2>d1");
  }

  @Test
  void plainReplicasAreNoFallback() {
    assertThat(route(new Placer(Fleet.of("d1"), AUTO).place(LONG))).isEqualTo("d1");
  }

  @Test
  void idleNodesTakeTurns() {
    Placer placer = new Placer(Fleet.of("p1", "p2", "d1", "d2", "d3"), ALWAYS);
    List<String> routes = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      try (Assignment nodes = (Assignment) placer.place(LONG)) {
        routes.add(route(nodes));
      }
    }
    assertThat(routes).containsExactly("p1>d1", "p2>d2", "p1>d3", "p2>d1");
  }

  @Test
  void theLeastLoadedNodeWinsAndAPrefillNodeIsLoadedOnlyUntilThePromptIsDone() {
    Placer placer = new Placer(Fleet.of("p1", "p2", "d1", "d2"), ALWAYS);
    assertThat(route(placer.place(LONG))).isEqualTo("p1>d1");
    Assignment second = (Assignment) placer.place(LONG);
    second.prefillDone();
    assertThat(route(placer.place(LONG))).isEqualTo("p2>d1");
    second.close();
    second.close();
    assertThat(route(placer.place(LONG))).isEqualTo("p1>d2");
  }

  @Test
  void aNodeAtItsBoundIsBusyUntilAnAttemptEnds() {
    Placer placer = new Placer(Fleet.of("d1"), NEVER);
    List<Assignment> open = new ArrayList<>();
    for (int i = 0; i < Placer.MAX_ATTEMPTS_PER_NODE; i++) {
      open.add((Assignment) placer.place(SHORT));
    }
    assertThat(route(placer.place(SHORT))).isEqualTo("busy");
    open.getFirst().close();
    assertThat(route(placer.place(SHORT))).isEqualTo("d1");
  }

  @Test
  void onlyEqualFingerprintsArePaired() {
    Cluster cluster = Fleet.of("p1", "d1", "d2");
    Placer placer = new Placer(cluster, ALWAYS);
    cluster.heard(url("d1"), status("d1", fingerprint("weights", "tokenizer", 16), LIMIT), 1);
    assertThat(route(placer.place(LONG))).isEqualTo("p1>d2");
    assertThat(route(placer.place(LONG))).isEqualTo("p1>d2");
    cluster.refused(url("d2"), 1);
    assertThat(route(placer.place(LONG))).contains("block size (64 against 16)");
  }

  @Test
  void anAnswerIsNotContinuedByOtherWeights() {
    Cluster cluster = Fleet.of("d1", "d2");
    cluster.heard(url("d2"), status("d2", fingerprint("other", "tokenizer", 64), LIMIT), 1);
    Demand resumed = new Demand(10, Set.of("d1"), Set.of(), MODEL);
    assertThat(route(new Placer(cluster, NEVER).place(resumed))).startsWith("no decode node");
  }

  @Test
  void theContextLimitIsTheSmallestAmongTheNodesInUse() {
    Cluster cluster = Fleet.of("p1", "d1");
    cluster.heard(url("p1"), status("p1", MODEL, 100), 1);
    assertThat(new Placer(cluster, AUTO).contextLimit()).hasValue(100);
    assertThat(new Placer(cluster, NEVER).contextLimit()).hasValue(LIMIT);
    cluster.refused(url("d1"), 1);
    assertThat(new Placer(cluster, AUTO).contextLimit()).isEmpty();
  }

  private static String route(Placement placement) {
    return switch (placement) {
      case Placement.Busy _ -> "busy";
      case Placement.Unavailable none -> none.reason();
      case Assignment nodes ->
          nodes.prefill().map(node -> node.id() + ">").orElse("")
              + nodes.decode().id()
              + (nodes.isFallback() ? " as a fallback" : "");
    };
  }
}
