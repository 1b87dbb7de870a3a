package dev.baton.routing;

import static dev.baton.routing.placement.Disaggregation.ALWAYS;
import static dev.baton.routing.placement.Disaggregation.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.BlockHash;
import dev.baton.protocol.CacheEvent;
import dev.baton.protocol.LatencyLimits;
import dev.baton.protocol.Traffic;
import dev.baton.routing.index.NodeCache;
import dev.baton.routing.placement.Assignment;
import dev.baton.routing.placement.Site;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementTest {
  private static final int[] PREFIX = Rig.prompt(1, 8192);

  @Test
  void idleNodesTakeTurns() {
    Rig rig = new Rig(ALWAYS, "p1", "p2", "d1", "d2", "d3");
    assertThat(Stream.generate(() -> rig.submit(1000).served()).limit(4))
        .containsExactly("p1>d1", "p2>d2", "p1>d3", "p2>d1");
  }

  @Test
  void theLongestCachedPrefixWinsOnBothSides() {
    Rig rig = new Rig(ALWAYS, "p1", "p2", "p3", "d1", "d2");
    rig.cache("p1", Rig.prompt(1, 1024));
    rig.cache("p3", Rig.prompt(1, 4096));
    rig.cache("d2", Rig.prompt(1, 2048));
    assertThat(rig.submit(PREFIX).route()).isEqualTo("p3>d2");
  }

  @Test
  void aSaltOrAScoredPromptHasNoUseForTheCache() {
    Rig rig = new Rig(NEVER, "d1", "d2", "d3");
    rig.cache("d3", PREFIX);
    assertThat(rig.submit(rig.request(PREFIX).salted("mine"), 0, null).route()).isEqualTo("d1");
    assertThat(rig.submit(rig.request(PREFIX).scoringPrompt(0, 1), 0, null).route())
        .isEqualTo("d2");
  }

  @Test
  void queuedTokensCountFromDispatchUntilTheFirstToken() {
    Rig rig = new Rig(ALWAYS, "p1", "p2", "d1");
    Call big = rig.submit(10_000);
    assertThat(Stream.generate(() -> rig.submit(1000).route()).limit(3)).containsOnly("p2>d1");
    big.tokens(1);
    assertThat(rig.submit(1000).route()).isEqualTo("p1>d1");
  }

  @Test
  void aCacheIsWorthAShortQueueAndNotALongOne() {
    Rig rig = new Rig(ALWAYS, "p1", "p2", "d1");
    rig.cache("p1", PREFIX);
    rig.change("p1", node -> node.queuedTokens = 4000);
    assertThat(rig.submit(PREFIX).served()).isEqualTo("p1>d1");
    rig.poll();
    rig.change("p1", node -> node.queuedTokens = 100_000);
    assertThat(rig.submit(PREFIX).served()).isEqualTo("p2>d1");
  }

  @Test
  void aShortPromptPrefersOneLongPromptThatItOvertakesToSeveralShortOnes() {
    Rig rig = new Rig(ALWAYS, "p1", "p2", "d1");
    assertThat(rig.submit(10_000).route()).isEqualTo("p1>d1");

    assertThat(Stream.generate(() -> rig.submit(1000).route()).limit(8)).contains("p1>d1");
  }

  @Test
  void aMuchSlowerNodeGetsPromptsOnlyOnceTheOthersAreBusy() {
    Rig rig = new Rig(ALWAYS, "p1", "p2", "d1");
    rig.change("p1", node -> node.times = Cards.CPU);
    assertThat(rig.submit(1000).served()).as("an untried node").isEqualTo("p1>d1");
    List<Traffic.Rates> rates = Collections.nCopies(4, new Traffic.Rates(1, 1, 1, 1, 0, 0, 0));
    rig.change("p1", node -> node.traffic = new Traffic(rates, LatencyLimits.DEFAULT));

    assertThat(Stream.generate(() -> rig.submit(1000).served()).limit(3)).containsOnly("p2>d1");
    rig.change("p2", node -> node.queuedTokens = 500_000);
    assertThat(rig.submit(1000).route()).isEqualTo("p1>d1");
  }

  @Test
  void amongWorkersWithoutStepTimesTheLastIdleOneIsKeptForALongPrompt() {
    Rig rig = new Rig(ALWAYS, "p1", "p2", "p3", "p4", "d1");
    List.of("p1", "p2", "p3", "p4", "d1").forEach(id -> rig.change(id, node -> node.times = null));
    assertThat(Stream.generate(() -> rig.submit(1000).route()).limit(9)).doesNotContain("p4>d1");
    assertThat(rig.submit(32_000).tokens(1).route()).isEqualTo("p4>d1");
    assertThat(Stream.generate(() -> rig.submit(4000).route()).limit(7)).contains("p4>d1");
  }

  @Test
  void aSlowLinkIsAvoidedFromEitherEnd() {
    Rig decodes = new Rig(ALWAYS, "p1", "d1", "d2");
    decodes.change("d1", node -> node.openLink("p1", 0.45));
    assertThat(Stream.generate(() -> decodes.submit(4000).route()).limit(3)).containsOnly("p1>d2");

    Rig prefills = new Rig(ALWAYS, "p1", "p2", "d1");
    prefills.change("d1", node -> node.openLink("p1", 0.45));
    assertThat(Stream.generate(() -> prefills.submit(4000).route()).limit(3)).containsOnly("p2>d1");
  }

  @Test
  void aSlowProbeDoesNotKeepALinkFromBeingUsed() {
    Rig rig = new Rig(ALWAYS, "p1", "d1", "d2");
    rig.change("d1", node -> node.probeLink("p1", "socket", 0.5));
    rig.change("d2", node -> node.probeLink("p1", "socket", 0.05));

    assertThat(Stream.generate(() -> rig.submit(600).route()).limit(16))
        .filteredOn("p1>d2"::equals)
        .hasSize(8);
  }

  @Test
  void aSlowerTransportIsAvoidedBeforeItHasCarriedAnything() {
    Rig rig = new Rig(ALWAYS, "p1", "d1", "d2");
    rig.change("d1", node -> node.probeLink("p1", "socket", 0.45));

    assertThat(Stream.generate(() -> rig.submit(4000).route()).limit(3)).containsOnly("p1>d2");
  }

  @Test
  void aLinkThatWasSlowIsTriedAgainAfterAnIdleMinute() {
    Rig rig = new Rig(ALWAYS, "p1", "p2", "d1");
    rig.change("d1", node -> node.openLink("p1", 0.45));
    rig.pass(Duration.ofSeconds(59));
    assertThat(Stream.generate(() -> rig.submit(4000).served()).limit(2)).containsOnly("p2>d1");

    rig.pass(Duration.ofSeconds(1));
    assertThat(Stream.generate(() -> rig.submit(4000).served()).limit(2))
        .containsOnly("p1>d1", "p2>d1");
  }

  @Test
  void anotherRoutersWorkIsSeenInTheNodesReportsAndItsOwnIsNotCountedTwice() {
    Rig mine = new Rig(ALWAYS, "p1", "p2", "d1", "d2");
    Rig other = new Rig(ALWAYS, "p1", "p2", "d1", "d2");
    assertThat(other.submit(10_000).route()).isEqualTo("p1>d1");
    for (Rig router : List.of(mine, other)) {
      router.change("p1", node -> node.queuedTokens = 10_000);
      router.change(
          "d1",
          node -> {
            node.running = 1;
            node.heldBlocks = 157;
          });
      assertThat(router.submit(12_000).route()).isEqualTo("p2>d2");
      assertThat(router.submit(11_000).route()).isEqualTo("p1>d1");
    }
  }

  @Test
  void aSiteIsUsedWhateverItsLoadUntilItsNodesAreGone() {
    Rig rig = new Rig(ALWAYS, "p1", "p2", "d1", "d2");
    Assignment first = rig.submit(PREFIX).attempt().nodes();
    assertThat(rig.submit(rig.request(PREFIX), 0, Site.bothOf(first)).route()).isEqualTo("p1>d1");
    assertThat(rig.submit(rig.request(PREFIX), 0, Site.decodeOf(first)).route()).isEqualTo("d1");
    rig.kill("d1");
    assertThat(rig.submit(rig.request(PREFIX), 0, Site.decodeOf(first)).route()).endsWith(">d2");
  }

  @ParameterizedTest
  @CsvSource({"true, 256", "false, 256", "true, 16"})
  void noNodeTakesOverFortyPercentOfABurstThatSharesAPrefix(boolean warm, int maxSequences) {
    Rig rig = new Rig(ALWAYS, "p1", "p2", "p3", "p4", "d1");
    rig.change("d1", node -> node.maxSequences = maxSequences);
    if (warm) {
      rig.cache("p3", PREFIX);
    }
    List<Call> burst =
        IntStream.range(2, 202).mapToObj(i -> rig.submit(Rig.extended(PREFIX, i, 20))).toList();

    Map<String, Integer> taken = new HashMap<>();
    for (Call call : burst) {
      String prefill = call.attempt().nodes().prefill().orElseThrow().id();
      taken.merge(prefill, 1, Integer::sum);
      rig.cache(prefill, PREFIX);
      call.finish();
    }
    assertThat(taken.values()).allMatch(count -> count <= 80, taken.toString());
  }

  @Test
  void atLowLoadEveryRepeatFindsTheCache() {
    Rig rig = new Rig(ALWAYS, "p1", "p2", "p3", "p4", "d1");
    rig.cache("p3", PREFIX);
    assertThat(
            IntStream.range(2, 52).mapToObj(i -> rig.submit(Rig.extended(PREFIX, i, 20)).served()))
        .containsOnly("p3>d1");
  }

  @Test
  void aRestartedNodeHasNoCacheAndItsOldEventsAreRefused() {
    Rig rig = new Rig(NEVER, "d1", "d2");
    rig.cache("d1", Rig.prompt(1, 64));
    rig.cache("d2", PREFIX);
    rig.restart("d2", "d2-again");
    CacheEvent late = new CacheEvent("d2", 0, BlockHash.chain(PREFIX, 64), List.of(), true);
    assertThat(rig.routing.cached(rig.node("d2").url, late)).isFalse();
    assertThat(rig.submit(PREFIX).served()).isEqualTo("d1");

    rig.cache("d2", PREFIX);
    assertThat(rig.submit(PREFIX).served()).isEqualTo("d2-again");
    assertThat(rig.routing.indexBytes())
        .isEqualTo(2L * rig.node("d1").blocks * NodeCache.BYTES_PER_BLOCK);
  }
}
