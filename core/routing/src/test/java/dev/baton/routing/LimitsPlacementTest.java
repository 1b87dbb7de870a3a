package dev.baton.routing;

import static dev.baton.routing.placement.Disaggregation.ALWAYS;
import static dev.baton.routing.placement.Disaggregation.AUTO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.LatencyLimits;
import dev.baton.protocol.Origin;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Placement by step times and a request's limits. */
class LimitsPlacementTest {
  private static final LatencyLimits TIGHT = LatencyLimits.ofMillis(1000.0, 10.0);
  private static final LatencyLimits LOOSE = LatencyLimits.ofMillis(1000.0, 50.0);

  private int requests;

  @Test
  void aDecodeNodeWithRoomTakesWhatWouldQueueOnThePrefillNode() {
    Rig rig = new Rig(AUTO, "p1", "d1");

    assertThat(Stream.generate(() -> submit(rig, 2000, LOOSE).route()).limit(6))
        .startsWith("p1>d1")
        .contains("d1");
  }

  @Test
  void aDecodeNodeTakesAPromptOnlyIfTheGapLimitLetsItFinishSooner() {
    assertThat(routeBesideExpertStreams(LOOSE)).isEqualTo("d1");
    assertThat(routeBesideExpertStreams(TIGHT)).isEqualTo("p1>d1");
  }

  @Test
  void onACpuOnlyLessThanABlockStaysOnAnIdleDecodeNode() {
    Rig rig = new Rig(AUTO, "p1", "d1");
    List.of("p1", "d1").forEach(id -> rig.change(id, node -> node.times = Cards.CPU));

    assertThat(rig.submit(FakeNode.BLOCK - 1).served()).isEqualTo("d1");
    assertThat(rig.submit(FakeNode.BLOCK).served()).isEqualTo("p1>d1");
  }

  @Test
  void aCacheIsNoReasonToTakeANodePastTheGapLimit() {
    for (LatencyLimits limits : List.of(TIGHT, LOOSE)) {
      Rig rig = new Rig(AUTO, "d1", "d2");
      int[] history = Rig.prompt(1, 30_000);
      rig.cache("d1", history);
      rig.change("d1", node -> holdStreams(node, 4, 160_000));

      Call call = new Call(rig.routing.open(rig.request(history), origin(limits), null));

      assertThat(call.route()).isEqualTo(limits.equals(TIGHT) ? "d2" : "d1");
    }
  }

  @Test
  void aRequestWaitsForAPlaceWithinTheGapLimitWhileItsFirstTokenCan() {
    Rig rig = fullOfExpertStreams();
    Call first = submit(rig, 500, TIGHT);
    rig.pass(Duration.ofMillis(200));
    assertThat(rig.routing.queued()).isOne();

    rig.change("d1", node -> holdStreams(node, 4, 4000));
    assertThat(first.route()).isEqualTo("p1>d1");

    rig.change("d1", node -> holdStreams(node, 30, 30_000));
    Call second = submit(rig, 500, TIGHT);
    assertThat(rig.routing.queued()).isOne();
    rig.pass(Duration.ofMillis(900));
    assertThat(second.route()).isEqualTo("p1>d1");
  }

  @Test
  void waitingForTheGapLimitGetsNobodyRefused() {
    LatencyLimits patient = LatencyLimits.ofMillis(60_000.0, 10.0);
    Duration second = Duration.ofSeconds(1);
    Rig noQueue = fullOfExpertStreams(new RoutingSettings(ALWAYS, 0, second, second, 4));
    assertThat(submit(noQueue, 500, patient).route()).isEqualTo("p1>d1");

    Rig shortWait = fullOfExpertStreams(new RoutingSettings(ALWAYS, 8, second, second, 4));
    Call call = submit(shortWait, 500, patient);
    assertThat(shortWait.routing.queued()).isOne();
    shortWait.pass(second);
    assertThat(call.route()).isEqualTo("p1>d1");
  }

  @Test
  void aLongPromptsDefaultLimitDoesNotHoldUpTheQueue() {
    Rig rig = fullOfExpertStreams();
    Call call = submit(rig, 30_000, LatencyLimits.ofMillis(null, 10.0));
    assertThat(rig.routing.queued()).isOne();
    rig.pass(Duration.ofMillis(700));
    assertThat(call.route()).isEqualTo("p1>d1");
  }

  @Test
  void nobodyWaitsForTheDefaultGapLimit() {
    assertThat(submit(fullOfExpertStreams(), 500, LatencyLimits.DEFAULT).route())
        .isEqualTo("p1>d1");
  }

  private String routeBesideExpertStreams(LatencyLimits limits) {
    Rig rig = withExperts(new Rig(AUTO, "p1", "d1"));
    rig.change("d1", node -> holdStreams(node, 8, 8000));
    rig.change("p1", node -> node.queuedTokens = 30_000);
    return submit(rig, 2000, limits).route();
  }

  private static Rig fullOfExpertStreams() {
    return fullOfExpertStreams(RoutingSettings.of(ALWAYS));
  }

  private static Rig fullOfExpertStreams(RoutingSettings settings) {
    Rig rig = withExperts(new Rig(settings, "p1", "d1"));
    rig.change("d1", node -> holdStreams(node, 16, 16_000));
    return rig;
  }

  private static Rig withExperts(Rig rig) {
    List.of("p1", "d1").forEach(id -> rig.change(id, node -> node.times = Cards.EXPERTS));
    return rig;
  }

  private static void holdStreams(FakeNode node, int streams, int tokens) {
    node.running = streams;
    node.heldBlocks = tokens / FakeNode.BLOCK;
  }

  private Call submit(Rig rig, int tokens, LatencyLimits limits) {
    return rig.submitAll(origin(limits), 1, tokens).getFirst();
  }

  private Origin origin(LatencyLimits limits) {
    return new Origin("request-" + requests++, 0, limits);
  }
}
