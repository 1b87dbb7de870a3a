package dev.baton.bench.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.baton.bench.load.Limits;
import dev.baton.bench.load.Load;
import dev.baton.bench.load.Mix;
import dev.baton.bench.load.OfferedLoad;
import dev.baton.bench.load.Request;
import dev.baton.bench.load.Summary;
import dev.baton.bench.steps.NodeProfile;
import dev.baton.device.DeviceKind;
import dev.baton.protocol.Wire;
import dev.baton.protocol.cost.Curve;
import dev.baton.protocol.cost.StepTimes;
import dev.baton.routing.placement.Disaggregation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class PlannerTest {
  /** A pass takes 20 ms, and 1 ms for each token. */
  private static final Curve PASS =
      new Curve(List.of(new Curve.Point(0, 20), new Curve.Point(100, 120)));

  private static final NodeProfile NODE =
      new NodeProfile(
          1,
          new NodeProfile.Subject("a/b: \"c\"", "1.0", DeviceKind.CUDA, "a card", 1),
          new NodeProfile.Sizes(2048, 64, 1000, List.of(), 256, 32, 128),
          new StepTimes(PASS, PASS, Curve.line(1, 0), Curve.line(1, 0)));

  @TempDir Path folder;

  @Test
  void requestsThatNeverMeetTakeTheirPassesAndSetTheDefaultLimits() {
    Load load = evenly(300, 5);
    Limits limits = new Unloaded(NODE).limits(load);

    Summary run =
        planner(load, 1, limits).predict(Layout.replicas(1, 128)).layouts().getFirst().summary();

    double ttft = 3 * 20 + 300;
    assertThat(limits).isEqualTo(new Limits(5 * ttft, 3 * 21));
    assertThat(run.ttftMillis().p90())
        .isCloseTo(ttft + IntakeTime.of(DeviceKind.CUDA, 300).toNanos() / 1e6, within(1.0));
    assertThat(run.gapMillis().p90()).isEqualTo(21);
    assertThat(run.gapMillis().count()).isEqualTo(20 * 4);
  }

  @Test
  void longPromptsUnderTightLimitsAreDisaggregatedAndOneNodeFewerWouldMiss() throws IOException {
    Planner planner = planner(random(600, 20), 3, new Limits(1600, 50));

    Plan plan = planner.recommend(4, null);

    Layout chosen = Objects.requireNonNull(plan.chosen());
    assertThat(chosen.prefill()).isGreaterThan(chosen.decode());
    Layout fewer = new Layout(chosen.prefill() - 1, chosen.decode(), chosen.disaggregate(), 128);
    assertThat(planner.predict(fewer).table()).contains("misses the limits", "late first token");
    assertThat(plan.table())
        .contains("Simulated", "Recommended: " + chosen.describe(), "Plain replicas");
    plan.save(folder);
    assertThat(folder.resolve("plan.svg")).content().contains("Simulated", chosen.describe());
    assertThat(folder.resolve("plan-values.yaml"))
        .content()
        .contains("model: \"a/b: \\\"c\\\"\"", "revision: \"1.0\"", "nvidia.com/gpu: 1")
        .containsIgnoringWhitespaces(
            "prefill: replicas: %d decode: replicas: %d"
                .formatted(chosen.prefill(), chosen.decode()));
  }

  @Test
  void aLightLoadGetsOneReplica() {
    Plan plan = planner(evenly(300, 5), 1, new Limits(500, 100)).recommend(4, null);

    assertThat(plan.chosen()).isEqualTo(Layout.replicas(1, 128));
    assertThat(plan.verdict()).contains("Prefill and decode nodes need 2 nodes in place of 1.");
  }

  @Test
  void aLimitBelowTheUnloadedTimeIsNamedAndLeavesNoValues() throws IOException {
    Path stale = Files.writeString(folder.resolve("plan-values.yaml"), "earlier");

    Plan plan = planner(evenly(300, 5), 1, new Limits(100, 100)).recommend(2, null);
    plan.save(folder);

    assertThat(plan.chosen()).isNull();
    assertThat(plan.table()).contains("Nothing within 2 nodes", "More nodes cannot help", "360 ms");
    assertThat(stale).doesNotExist();
  }

  @Test
  void aSharedPrefixCountsWhenTooFewNodesAreToldFromAHopelessLimit() {
    Load load = new Mix(List.of(new Mix.Kind(1, 1024, 64, 5)), 0).draw(40, 0);

    assertThat(planner(load, 50, new Limits(200, 100)).recommend(1, null).table())
        .contains("raise --max-nodes");
  }

  @Test
  void aLoadThatEndsBeforeItsFirstAnswerIsDoubted() {
    assertThat(
            planner(evenly(10, 50), 100, new Limits(5000, 500))
                .predict(Layout.replicas(1, 128))
                .table())
        .contains("before queues settle");
  }

  @Test
  void aRequestThatNoNodeCouldTakeIsRefused() {
    assertThatThrownBy(() -> planner(evenly(2048, 5), 1, new Limits(1, 1)))
        .hasMessageContainingAll("2053 tokens", "the model takes at most 2048");
  }

  @Test
  void aRunThatStopsEarlyComesToTheVerdictOfAWholeOne() {
    Load load = new Mix(List.of(new Mix.Kind(1, 0, 100, 100)), 0.9).draw(60, 0);
    Set<Boolean> verdicts = new HashSet<>();
    for (Limits limits : List.of(new Limits(400, 200), new Limits(9000, 25))) {
      Simulator simulator =
          new Simulator(
              NODE, 10, rate -> OfferedLoad.lasting(Duration.ZERO, load, rate), limits, _ -> {});
      for (double rate = 0.25; rate < 10; rate *= 1.5) {
        Layout split = new Layout(1, 1, Disaggregation.ALWAYS, 128);
        boolean passes = simulator.run(split, rate).passes();

        assertThat(simulator.passes(split, rate)).isEqualTo(passes);
        verdicts.add(passes);
      }
    }
    assertThat(verdicts).hasSize(2);
  }

  @Test
  void theCurveHasASplitAheadAtATightLimitAndReplicasAtALooseOne() throws IOException {
    Question question = new Question(NODE, 10, random(200, 20), 1, new Limits(2000, 26));
    Layout given = Layout.replicas(3, 128);

    GoodputCurve curve =
        new CurvePlanner(question, null, List.of(200.0, 26.0), _ -> {})
            .curveFor(given, Disaggregation.ALWAYS);

    Winner tight = curve.points().getFirst().split();
    assertThat(tight.rate()).isGreaterThan(curve.points().getFirst().replicas().rate());
    Plan plan = new Planner(question, _ -> {}).predict(given).with(curve);
    assertThat(plan.table())
        .contains(tight.layout().brief(), "Replicas win or draw from a gap limit of 200 ms up.");
    assertThat(
            Wire.JSON.readTree(plan.json()).at("/curve/points/1/tokensPerSecondPerUser").asDouble())
        .isEqualTo(5);
    plan.save(folder);
    assertThat(folder.resolve("plan.svg")).content().contains("tokens/s for each user", ">2+1<");
  }

  private static Planner planner(Load load, double rate, Limits limits) {
    return new Planner(new Question(NODE, 10, load, rate, limits), _ -> {});
  }

  private static Load evenly(int input, int output) {
    return new Load(
        IntStream.range(0, 20)
            .mapToObj(i ->
                new Request(Duration.ofSeconds(i), List.of(new Request.Span(i, input)), output))
            .toList());
  }

  private static Load random(int input, int output) {
    return new Mix(List.of(new Mix.Kind(1, 0, input, output)), 0).draw(40, 0);
  }
}
