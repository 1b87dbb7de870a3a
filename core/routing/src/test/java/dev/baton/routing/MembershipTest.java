package dev.baton.routing;

import static dev.baton.routing.placement.Disaggregation.AUTO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.NodeState;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Wire;
import dev.baton.routing.cluster.Cluster;
import dev.baton.routing.cluster.Member;
import dev.baton.routing.cluster.RefusedPair;
import dev.baton.routing.placement.Disaggregation;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class MembershipTest {
  private final Rig rig = new Rig(AUTO, "p1", "d1");
  private final FakeNode d1 = rig.node("d1");

  @Test
  void aNodeIsDownOnlyOnceItsSilenceReachesTheLimit() {
    d1.answers = false;
    rig.pass(Cluster.SILENCE_LIMIT.minus(Routing.TICK));
    rig.skip(Routing.TICK.minusNanos(1));
    rig.routing.missed(d1.url, "silent", rig.nanos());
    assertThat(rig.member("d1").state()).isEqualTo(Member.State.READY);

    rig.skip(Duration.ofNanos(1));
    rig.routing.missed(d1.url, "silent", rig.nanos());
    assertThat(rig.member("d1").problem()).isEqualTo("silent");
  }

  @Test
  void aNodeThatSendsTokensIsForgivenItsStatus() {
    Call call = rig.submit(10);
    d1.answers = false;
    rig.pass(Cluster.SILENCE_LIMIT);
    call.tokens(1);
    rig.routing.missed(d1.url, "silent", rig.nanos());
    assertThat(rig.member("d1").state()).isEqualTo(Member.State.READY);
  }

  @Test
  void aRefusedConnectionTakesANodeDownUntilItAnswersAgain() {
    rig.kill("d1");
    assertThat(rig.routing.obstacle()).hasValue("no decode node is available");
    rig.change("d1", node -> node.answers = true);
    assertThat(rig.routing.obstacle()).isEmpty();
  }

  @Test
  void aNewIdAtAnAddressIsANewNode() {
    Call call = rig.submit(10);
    rig.restart("d1", "d1-again");
    assertThat(call.heedLoss().route()).isEqualTo("d1-again");
    assertThat(rig.gate("d1").closed).isTrue();
  }

  @Test
  void aSecondAddressOfOneBootIsNotUsed() {
    rig.restart("p1", "d1");
    Member second = rig.member("p1");
    assertThat(second.problem()).contains("second address", d1.url.toString());
    assertThat(rig.routing.cluster().twinOf(second)).hasValue(rig.member("d1"));
    assertThat(rig.routing.cluster().twinOf(rig.member("d1"))).isEmpty();
  }

  @Test
  void aRequestWaitsForTheFirstJoinsOfARouterThatHasJustStarted() {
    rig.list();
    rig.routing.expectJoins(true);
    Call call = rig.submit(10);
    rig.pass(Routing.TICK);
    rig.list("d1");
    assertThat(call.route()).isEqualTo("d1");

    rig.kill("d1");
    rig.routing.expectJoins(false);
    assertThat(rig.submit(10).route()).isEqualTo("UNAVAILABLE");
  }

  @Test
  void theOutcomeOfAnOvertakenRequestIsDropped() {
    NodeStatus old = d1.status();
    rig.skip(Duration.ofNanos(5));
    rig.restart("d1", "d1-again");
    rig.routing.heard(d1.url, old, 3);
    rig.routing.refused(d1.url, 4);
    assertThat(rig.submit(10).route()).isEqualTo("d1-again");
  }

  @Test
  void aNodeThatDoesNotMatchTheRouterIsNotUsedAndTheFieldIsNamed() {
    assertDown(node -> node.state = NodeState.FAULTY, "a pass hangs");
    assertDown(
        node -> node.fingerprint = FakeNode.fingerprint("weights", "other", 64),
        "their tokenizers differ");
    assertDown(
        node -> node.fingerprint = new Fingerprint(Wire.VERSION + 1, "w", "t", "r", "bf16", 64),
        "protocol version");
  }

  @Test
  void aPairWhoseFingerprintsDifferIsListedWithTheField() {
    assertThat(rig.routing.cluster().refusedPairs()).isEmpty();
    rig.change("d1", node -> node.fingerprint = FakeNode.fingerprint("weights", "tokenizer", 16));
    assertThat(rig.routing.cluster().refusedPairs())
        .containsExactly(new RefusedPair("p1", "d1", List.of("block size (64 against 16)")));
  }

  @Test
  void aNodeThatDiscoveryDropsFinishesItsStreamsAndIsThenForgotten() {
    Call call = rig.submit(10);
    rig.list("p1", "d2");
    assertThat(rig.submit(10).route()).isEqualTo("d2");
    rig.pass(Duration.ofSeconds(1));
    assertThat(call.heedLoss().served()).isEqualTo("d1");

    rig.pass(Routing.TICK);
    assertThat(rig.routing.cluster().find(d1.url)).isEmpty();
    assertThat(rig.gate("d1").closed).isTrue();
  }

  @Test
  void theContextLimitIsTheSmallestAmongTheNodesInUse() {
    rig.change("p1", node -> node.maxModelLength = 100);
    assertThat(rig.routing.contextLimit()).hasValue(100);
    rig.kill("d1");
    assertThat(rig.routing.contextLimit()).isEmpty();

    Rig replicas = new Rig(Disaggregation.NEVER, "p1", "d1");
    replicas.change("p1", node -> node.maxModelLength = 100);
    assertThat(replicas.routing.contextLimit()).hasValue(d1.maxModelLength);
  }

  private void assertDown(Consumer<FakeNode> change, String problem) {
    rig.change("d1", change);
    assertThat(rig.member("d1").problem()).contains(problem);
    assertThat(rig.submit(10).route()).isEqualTo("UNAVAILABLE");
  }
}
