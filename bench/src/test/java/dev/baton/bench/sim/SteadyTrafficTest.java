package dev.baton.bench.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.bench.sim.node.Tuning;
import dev.baton.bench.sim.node.World;
import dev.baton.bench.sim.router.Router;
import dev.baton.bench.sim.world.Timeline;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Generation;
import dev.baton.protocol.LatencyLimits;
import dev.baton.protocol.Origin;
import dev.baton.protocol.Role;
import dev.baton.protocol.Sampling;
import dev.baton.protocol.cost.Curve;
import dev.baton.protocol.cost.StepTimes;
import dev.baton.routing.RoutingSettings;
import dev.baton.routing.placement.Disaggregation;
import dev.baton.routing.placement.PredictedTime;
import dev.baton.routing.roles.RoleChange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** The whole loop: nodes count their traffic, and two routers with the real policy act on it. */
class SteadyTrafficTest {

  /** Each of the first rows reads more experts, so no chunk of a prompt fits in the gap limit. */
  private static final Curve ROWS =
      new Curve(
          List.of(
              new Curve.Point(1, 12),
              new Curve.Point(16, 50),
              new Curve.Point(64, 75),
              new Curve.Point(1024, 105)));

  private static final StepTimes TIMES =
      new StepTimes(ROWS, ROWS, Curve.line(32_000, 1), Curve.line(32_000, 0.03));

  private static final LatencyLimits LIMITS = LatencyLimits.ofMillis(3000.0, 50.0);

  private final SplittableRandom random = new SplittableRandom(0);
  private final Timeline timeline = new Timeline();
  private final Fleet fleet =
      new Fleet(
              new Fleet.Nodes(0, 1, 1, 1),
              new Fleet.Nodes(4, 1024, 1024, 64),
              64,
              100_000,
              2048,
              Costs.of(TIMES, 10))
          .withFlexible(4);
  private final World world = new World(fleet, Tuning.REPLAY, timeline, (_, _) -> 100_000);
  private final List<Router> routers = List.of(router("a"), router("b"));
  private final List<Outcome> outcomes = new ArrayList<>();

  private int requests;

  @Test
  void theClusterSplitsAndThenKeepsItsLayout() {
    timeline.run(Duration.ofSeconds(3));
    offerFor(Duration.ofSeconds(40));
    List<RoleChange> early = changesSeenBy(0);
    offerFor(Duration.ofMinutes(2));

    assertThat(early).anyMatch(change -> change.to() == Role.PREFILL);
    assertThat(changesSeenBy(0)).isEqualTo(early).hasSameElementsAs(changesSeenBy(1));
    timeline.run(Duration.ofSeconds(10));
    assertThat(outcomes).hasSize(requests).allMatch(outcome -> outcome.ending() == Ending.FINISHED);
  }

  /** Five requests a second at random, of which one router gets most. */
  private void offerFor(Duration time) {
    long end = timeline.nanos() + time.toNanos();
    while (timeline.nanos() < end) {
      timeline.run(Duration.ofMillis((long) (200 * random.nextExponential())));
      AttemptId id = new AttemptId("request-" + requests++, 0);
      int[] prompt = random.ints(random.nextInt(400, 800), 0, Fleet.VOCABULARY).toArray();
      routers
          .get(requests % 5 == 0 ? 0 : 1)
          .submit(
              new Generation(id, prompt, random.nextInt(40, 80), new int[0], Sampling.GREEDY, null),
              new Origin(id.choiceId(), 0, LIMITS),
              new Stopwatch(timeline, prompt.length, (outcome, _) -> outcomes.add(outcome)));
    }
  }

  private List<RoleChange> changesSeenBy(int router) {
    return routers.get(router).routing().roles().changes();
  }

  private Router router(String id) {
    return new Router(id, world, RoutingSettings.of(Disaggregation.AUTO), new PredictedTime());
  }
}
