package dev.baton.routing;

import static dev.baton.routing.placement.Disaggregation.ALWAYS;
import static dev.baton.routing.placement.Disaggregation.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Failure;
import dev.baton.protocol.NodeState;
import dev.baton.routing.load.Health;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeHealthTest {
  @ParameterizedTest
  @CsvSource({
    "INVALID, 0, 0",
    "BUSY, 0, 0",
    "PREFILL_BUSY, 0, 0",
    "DRAINING, 0, 0",
    "PREFILL_DRAINING, 0, 0",
    "NODE, 0, 1",
    "ENGINE, 0, 1",
    "HANDOFF, 1, 0",
    "PREFILL_ENGINE, 1, 0"
  })
  void onlyARealFaultCountsAndOnlyAgainstItsNode(Failure cause, int prefill, int decode) {
    Rig rig = new Rig(ALWAYS, "p1", "d1");
    rig.submit(10).fail(cause);
    assertThat(rig.gate("p1").faults).isEqualTo(prefill);
    assertThat(rig.gate("d1").faults).isEqualTo(decode);
  }

  @Test
  void invalidRequestsAreNotTriedAgainAndDelayNobody() {
    Rig rig = new Rig(ALWAYS, "p1", "d1");
    for (int i = 0; i < 100; i++) {
      assertThat(rig.submit(10).fail(Failure.INVALID).route()).isEqualTo("INVALID");
    }
    assertThat(rig.submit(10).route()).isEqualTo("p1>d1");
  }

  @Test
  void aFaultThatEndsManyStreamsCountsOnce() {
    Rig rig = new Rig(NEVER, "d1");
    Stream.generate(() -> rig.submit(10)).limit(50).toList().forEach(c -> c.fail(Failure.NODE));
    assertThat(rig.gate("d1").faults).isOne();
    assertThat(rig.gate("d1").left).isEqualTo(49);
  }

  @Test
  void aHandOffIsASuccessOnlyOnceTheDecodeNodeHasMadeAToken() {
    Rig rig = new Rig(ALWAYS, "p1", "d1");
    Call call = rig.submit(10).tokens(1);
    assertThat(rig.gate("p1").successes + rig.gate("d1").successes).isZero();
    call.tokens(5).finish();
    assertThat(List.of(rig.gate("p1").successes, rig.gate("d1").successes)).containsOnly(1);
  }

  @Test
  void aShutGateSendsWorkElsewhereOrMakesItWaitUntilItOpens() {
    Rig rig = new Rig(NEVER, "d1", "d2");
    rig.gate("d1").shut = true;
    assertThat(rig.submit(10).served()).isEqualTo("d2");
    rig.gate("d2").shut = true;
    Call call = rig.submit(10);
    assertThat(call.route()).isEqualTo("waiting");

    rig.gate("d1").shut = false;
    rig.pass(Duration.ofMillis(100));
    assertThat(call.route()).isEqualTo("d1");
  }

  @ParameterizedTest
  @CsvSource({"d1, ENGINE", "p1, PREFILL_ENGINE"})
  void aFaultyNodeHasAMomentToNameItsSuspects(String name, Failure cause) {
    Rig rig = new Rig(ALWAYS, "p1", "d1");
    Call told = rig.submit(10);
    Call forgotten = rig.submit(10);
    rig.list("p1", "p2", "d1", "d2");
    rig.change(name, node -> node.state = NodeState.FAULTY);
    rig.pass(Health.LAST_WORDS.minus(Routing.TICK));
    assertThat(told.attempt().lost()).isNotDone();
    assertThat(told.fail(cause).attempt().order().suspect()).isTrue();

    rig.pass(Routing.TICK);
    assertThat(forgotten.heedLoss().route()).doesNotContain(name).contains(">");
  }

  @Test
  void aFrozenNodeIsLeftAtTheStallLimit() {
    Rig rig = new Rig(NEVER, "d1", "d2");
    Call call = rig.submit(10).tokens(2);
    rig.node("d1").answers = false;
    rig.pass(Health.STALL_LIMIT.minus(Routing.TICK));
    assertThat(call.heedLoss().route()).isEqualTo("d1");
    rig.pass(Routing.TICK);
    assertThat(rig.routing.isStalled(rig.node("d1").url)).isTrue();
    assertThat(call.heedLoss().route()).isEqualTo("d2");
    assertThat(rig.submit(10).route()).isEqualTo("d2");
  }

  @Test
  void aFrozenNodeIsWaitedForIfThereIsNoOther() {
    Rig rig = new Rig(NEVER, "d1");
    Call call = rig.submit(10).tokens(2);
    rig.node("d1").answers = false;
    rig.pass(Health.STALL_LIMIT.multipliedBy(2));
    assertThat(call.attempt().lost()).isNotDone();
  }

  @Test
  void aRouterThatWasHeldUpBlamesNoNodeForTheSilence() {
    Rig rig = new Rig(NEVER, "d1", "d2");
    Call call = rig.submit(10).tokens(2);
    rig.node("d1").answers = false;
    rig.skip(Health.STALL_LIMIT.multipliedBy(2));
    rig.pass(Duration.ofSeconds(1));
    assertThat(call.attempt().lost()).isNotDone();
  }
}
