package dev.baton.bench.sim;

import static dev.baton.protocol.Role.DECODE;
import static dev.baton.protocol.Role.PREFILL;
import static dev.baton.routing.placement.Disaggregation.AUTO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.bench.sim.node.SimNode;
import dev.baton.bench.sim.node.Slot;
import dev.baton.bench.sim.node.Tuning;
import dev.baton.bench.sim.node.World;
import dev.baton.bench.sim.router.Router;
import dev.baton.bench.sim.world.Timeline;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Generation;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Origin;
import dev.baton.protocol.Role;
import dev.baton.protocol.Sampling;
import dev.baton.protocol.role.RoleAnswer;
import dev.baton.protocol.role.RoleOrder;
import dev.baton.routing.Roles;
import dev.baton.routing.RoutingSettings;
import dev.baton.routing.layout.Layout;
import dev.baton.routing.placement.Disaggregation;
import dev.baton.routing.placement.PredictedTime;
import dev.baton.routing.roles.LayoutRule;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Three nodes that leave their role to the cluster, with no fault but those that a test names. */
class RoleChangeTest {

  private static final Duration SECOND = Duration.ofSeconds(1);
  private static final int PROMPT = 200;

  private static final Costs COSTS = new PlainCosts(Duration.ofNanos(100_000));

  private final Timeline timeline = new Timeline();
  private final Fleet fleet =
      new Fleet(
              new Fleet.Nodes(0, 1, 1, 1), new Fleet.Nodes(3, 256, 256, 8), 16, 100_000, 512, COSTS)
          .withFlexible(3);
  private final World world = new World(fleet, Tuning.REPLAY, timeline, (_, _) -> 100_000);
  private final List<Outcome> outcomes = new ArrayList<>();

  private int routers;
  private int requests;

  @Test
  void streamsLeaveANewPrefillNodeWithTheirKv() {
    Router router = router(AUTO, 0);
    IntStream.range(0, 6).forEach(_ -> ask(router));
    timeline.run(SECOND);
    long computed = sum(NodeStatus::promptTokensComputed);
    assertThat(status(0).running()).isPositive();

    assertThat(answer(router.routing().roles().set(url(0), PREFILL)).refusal()).isNull();
    timeline.run(Duration.ofMillis(200));
    assertThat(status(0).running()).isZero();

    assertAllFinish();
    assertThat(sum(NodeStatus::promptTokensComputed) - computed).isLessThan(PROMPT);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPrefillNodeTakesOverFromTheLastDecodeNode(boolean dies) {
    Router router = router(AUTO, 2);
    ask(router);
    timeline.run(SECOND);
    SimNode last = world.at(url(roles().indexOf(DECODE)));

    if (dies) {
      last.host().kill();
    } else {
      last.service().drain();
    }
    timeline.run(Duration.ofMillis(100));
    ask(router);

    assertThat(router.routing().roles().changes().getFirst().reason())
        .isEqualTo("no other decode node takes work");
    assertAllFinish();
  }

  @Test
  void ofTwoRoutersThatDisagreeOneSteersUntilItDies() {
    Router first = router(AUTO, 1);
    Router second = router(AUTO, 2);
    timeline.run(Duration.ofMinutes(2));
    assertThat(roles()).containsExactly(PREFILL, DECODE, DECODE);
    assertThat(sum(status -> status.roleStatus().epoch())).isOne();

    first.host().kill();
    timeline.run(RoleOrder.Steer.TERM.plusSeconds(2));
    assertThat(roles()).containsExactly(PREFILL, PREFILL, DECODE);
    assertThat(second.routing().roles().changes()).hasSize(1);
  }

  @Test
  void aRouterThatNeedsAPrefillNodeOutranksOneThatWantsNone() {
    Router never = router(Disaggregation.NEVER, 0);
    Router always = router(Disaggregation.ALWAYS, 0);
    timeline.run(Duration.ofMinutes(2));
    ask(never);
    ask(always);

    assertAllFinish();
    assertThat(outcomes).extracting(Outcome::prefillId).containsExactlyInAnyOrder(null, "decode-0");
    assertThat(never.routing().roles().changes())
        .hasSize(1)
        .isEqualTo(always.routing().roles().changes());
  }

  @Test
  void anOperatorsRoleHoldsUntilItIsGivenBackAndLeavesADecodeNode() {
    Roles roles = router(AUTO, 0).routing().roles();
    answer(roles.set(url(0), PREFILL));
    answer(roles.set(url(1), PREFILL));
    assertThat(answer(roles.set(url(2), PREFILL)).refusal()).contains("no other decode node");

    answer(roles.release(url(1)));
    timeline.run(Duration.ofMinutes(1));
    assertThat(roles()).containsExactly(PREFILL, DECODE, DECODE);
  }

  @Test
  void twoOperatorsWhoTakeTheLastTwoDecodeNodesAtOnceStillLeaveOne() {
    Roles first = router(AUTO, 0).routing().roles();
    Roles second = router(AUTO, 0).routing().roles();
    answer(first.set(url(0), PREFILL));
    timeline.run(SECOND);

    List<CompletableFuture<RoleAnswer>> both =
        List.of(first.set(url(1), PREFILL), second.set(url(2), PREFILL));
    assertThat(both).allMatch(order -> answer(order).refusal() == null);
    timeline.run(SECOND);

    assertThat(roles()).containsExactly(DECODE, PREFILL, PREFILL);
  }

  /** One that wants so many prefill nodes, and has had the time to get them. */
  private Router router(Disaggregation policy, int prefills) {
    LayoutRule rule =
        (_, min, max, _) -> Optional.of(new Layout(Math.clamp(prefills, min, max), "wanted"));
    Router router =
        new Router(
            "router-" + routers++, world, RoutingSettings.of(policy), new PredictedTime(), rule);
    timeline.run(Duration.ofSeconds(3));
    return router;
  }

  private void ask(Router router) {
    AttemptId id = new AttemptId("request-" + requests, 0);
    int[] prompt = new SplittableRandom(requests++).ints(PROMPT, 0, Fleet.VOCABULARY).toArray();
    router.submit(
        new Generation(id, prompt, 200, new int[0], Sampling.GREEDY, null),
        new Origin(id.choiceId(), 0),
        new Stopwatch(timeline, PROMPT, (outcome, _) -> outcomes.add(outcome)));
  }

  private void assertAllFinish() {
    timeline.runUntil(() -> outcomes.size() == requests, Duration.ofMinutes(1));
    assertThat(outcomes).hasSize(requests).allMatch(outcome -> outcome.ending() == Ending.FINISHED);
  }

  private RoleAnswer answer(CompletableFuture<RoleAnswer> order) {
    assertThat(timeline.runUntil(order::isDone, SECOND)).isTrue();
    return order.join();
  }

  private List<Role> roles() {
    return IntStream.range(0, 3).mapToObj(index -> status(index).role()).toList();
  }

  private long sum(ToLongFunction<NodeStatus> figure) {
    return IntStream.range(0, 3).mapToObj(this::status).mapToLong(figure).sum();
  }

  private NodeStatus status(int index) {
    return world.at(url(index)).service().status();
  }

  private static URI url(int index) {
    return new Slot(DECODE, index).url();
  }
}
