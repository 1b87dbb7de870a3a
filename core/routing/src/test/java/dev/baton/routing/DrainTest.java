package dev.baton.routing;

import static dev.baton.routing.placement.Disaggregation.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Failure;
import dev.baton.protocol.GenerationEvent.Yielded;
import dev.baton.protocol.NodeState;
import dev.baton.protocol.Peer;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DrainTest {
  private final Rig rig = new Rig(NEVER, "d1", "d2", "d3");
  private final Call call = rig.submit(10).tokens(3);
  private final AttemptId first = call.generation().attempt();

  @Test
  void aStreamIsAskedToMoveOnceAPeerHasALinkAndGoesOnFromItsKv() {
    drain();
    assertThat(rig.moves).isEmpty();
    assertThat(rig.routing.cluster().strangersTo(rig.node("d2").url))
        .extracting(Peer::id)
        .containsExactly("d1");

    link("d2");
    assertThat(rig.moves).containsExactly(new Move(rig.node("d1").url, first));
    call.tokens(1).send(new Yielded());
    assertThat(call.route()).isEqualTo("d1>d2");
    assertThat(call.attempt().order().yielded()).isEqualTo(first);
    assertThat(call.attempt().retryOf()).isEmpty();
    assertThat(call.generation().tokens()).hasSize(14);

    rig.kill("d1");
    assertThat(call.attempt().lost()).isNotDone();
  }

  @Test
  void withNoPeerThatCanTakeItAStreamFinishesInPlace() {
    rig.change("d2", node -> node.fingerprint = FakeNode.fingerprint("other", "tokenizer", 64));
    rig.kill("d3");
    drain();
    rig.pass(Duration.ofSeconds(5));
    assertThat(rig.routing.cluster().strangersTo(rig.node("d2").url)).isEmpty();
    assertThat(rig.moves).isEmpty();
    assertThat(call.heedLoss().served()).isEqualTo("d1");
  }

  @Test
  void theTargetsRoomIsKeptFromNewRequests() {
    rig.kill("d3");
    rig.change("d2", node -> node.maxSequences = 1);
    drain();
    link("d2");
    Call newcomer = rig.submit(10);
    call.send(new Yielded());
    assertThat(List.of(call, newcomer)).extracting(Call::route).containsExactly("d1>d2", "waiting");
  }

  @Test
  void aRequestToYieldThatGotLostIsMadeAgain() {
    drain();
    link("d2");
    rig.pass(Duration.ofSeconds(1));
    assertThat(rig.moves).extracting(Move::attemptId).containsExactly(first, first);
  }

  @Test
  void parkedKvOutlivesItsTargetsAndIsTakenBackInTheEnd() {
    drain();
    link("d2");
    link("d3");
    call.send(new Yielded());
    Set<String> routes = new HashSet<>(Set.of(call.route()));
    routes.add(call.fail(Failure.BUSY).route());
    assertThat(routes).containsOnly("d1>d2", "d1>d3");
    assertThat(call.fail(Failure.NODE).route()).isEqualTo("d1");
    assertThat(call.attempt().order().yielded()).isEqualTo(first);
  }

  @Test
  void kvThatCannotBeHadIsComputedAgainAndNobodyIsBlamed() {
    drain();
    link("d2");
    call.send(new Yielded());
    assertThat(call.fail(Failure.HANDOFF).route()).isIn("d2", "d3");
    assertThat(call.attempt().order().yielded()).isNull();
    assertThat(rig.gate("d1").faults + rig.gate("d2").faults).isZero();
  }

  @Test
  void beingTurnedAwayByDrainingNodesUsesUpNoAttempts() {
    for (int i = 0; i < 3 * RoutingSettings.of(NEVER).maxAttempts(); i++) {
      call.fail(Failure.DRAINING);
      rig.pass(Routing.TICK);
    }
    assertThat(call.isRunning()).isTrue();
  }

  @Test
  void aCordonedNodeKeepsItsStreamsAndGetsNoNewOnes() {
    rig.change("d1", node -> node.state = NodeState.CORDONED);
    link("d2");
    assertThat(rig.moves).isEmpty();
    assertThat(call.heedLoss().served()).isEqualTo("d1");
    assertThat(Stream.generate(() -> rig.submit(10).served()).limit(3)).doesNotContain("d1");

    rig.change("d1", node -> node.state = NodeState.READY);
    assertThat(rig.submit(10).route()).isEqualTo("d1");
  }

  private void drain() {
    rig.node("d1").running = 1;
    rig.node("d1").state = NodeState.DRAINING;
    rig.pass(Routing.TICK);
  }

  private void link(String target) {
    rig.node(target).openLink("d1", 50);
    rig.pass(Routing.TICK);
  }
}
