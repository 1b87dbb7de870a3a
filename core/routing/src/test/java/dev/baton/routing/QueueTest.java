package dev.baton.routing;

import static dev.baton.routing.placement.Disaggregation.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Failure;
import dev.baton.protocol.Origin;
import dev.baton.routing.admission.WaitingLine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class QueueTest {
  private static final Duration WAIT = Duration.ofSeconds(5);

  private final Rig rig = new Rig(new RoutingSettings(NEVER, 3, WAIT, WAIT, 4), "d1");

  @BeforeEach
  void makeRoomForOne() {
    rig.change("d1", node -> node.maxSequences = 1);
  }

  @Test
  void requestsGetRoomByPriorityAndThenByArrival() {
    Call running = submit(0);
    Call early = submit(0);
    Call late = submit(0);
    Call urgent = submit(-1);
    for (Call next : List.of(urgent, early, late)) {
      assertThat(next.route()).isEqualTo("waiting");
      running.finish();
      assertThat(next.route()).isEqualTo("d1");
      running = next;
    }
  }

  @Test
  void aFullQueueRefusesItsLastAtOnceAndSaysWhenToRetry() {
    List<Call> calls = Stream.generate(() -> submit(0)).limit(4).toList();
    rig.pass(Duration.ofSeconds(2));
    assertThat(submit(0).refusal())
        .isEqualTo(
            new Refusal(
                Refusal.Kind.BUSY,
                "no node has room, and the queue is full",
                Duration.ofSeconds(2)));

    assertThat(submit(-1).route()).isEqualTo("waiting");
    assertThat(calls).extracting(Call::route).containsExactly("d1", "waiting", "waiting", "BUSY");
    assertThat(rig.routing.queued()).isEqualTo(3);
  }

  @Test
  void theQueueIsBoundedInTokensToo() {
    WaitingLine<String> line = new WaitingLine<>(100);
    line.add(
        new WaitingLine.Place(new Origin("a", 0), false, false, 0, (int) WaitingLine.MAX_TOKENS),
        "first");
    assertThat(line.excess()).isEmpty();
    line.add(new WaitingLine.Place(new Origin("b", 0), false, false, 1, 1), "second");
    assertThat(line.excess()).hasValue("second");
  }

  @Test
  void aPassOverChoicesThatAllStayLooksAtEachOnce() {
    WaitingLine<WaitingLine.Place> line = new WaitingLine<>(100);
    for (int arrival = 0; arrival < 12; arrival++) {
      WaitingLine.Place place =
          new WaitingLine.Place(new Origin("r" + arrival % 3, 0), true, true, arrival, 1);
      line.add(place, place);
    }

    List<WaitingLine.Place> seen = new ArrayList<>();
    Optional<WaitingLine.Place> next = line.first(seen::add);
    while (next.isPresent()) {
      next = line.after(next.get(), seen::add);
    }

    assertThat(seen).isEqualTo(line.all());
  }

  @Test
  void aWaitEndsAtItsDeadline() {
    submit(0);
    Call call = submit(0);
    rig.pass(WAIT.minus(Routing.TICK));
    assertThat(call.route()).isEqualTo("waiting");
    rig.pass(Routing.TICK);
    assertThat(call.refusal().kind()).isEqualTo(Refusal.Kind.BUSY);
    assertThat(call.refusal().retryAfter()).isEqualTo(WAIT);
  }

  @Test
  void aNodeThatKeepsSayingBusyIsAskedAgainOnlyUntilTheFirstDeadline() {
    Call call = submit(0);
    while (call.isRunning()) {
      assertThat(call.fail(Failure.BUSY).route()).isNotEqualTo("d1");
      rig.pass(Duration.ofMillis(250));
    }
    assertThat(call.refusal().kind()).isEqualTo(Refusal.Kind.BUSY);
    assertThat(Duration.ofNanos(rig.nanos())).isBetween(WAIT, WAIT.plusMillis(250));
  }

  @Test
  void aClientThatLeavesFreesItsPlaceOrItsNode() {
    Call running = submit(0);
    Call gone = submit(0);
    Call last = submit(0);
    gone.routed.close();
    running.routed.close();
    assertThat(List.of(gone, last)).extracting(Call::route).containsExactly("waiting", "d1");
    assertThat(rig.routing.queued()).isZero();
  }

  @Test
  void shortPromptsDoNotOvertakeALongOneThatWaitsForBlocks() {
    rig.change(
        "d1",
        node -> {
          node.maxSequences = 8;
          node.blocks = 64;
        });
    Call running = rig.submit(2000);
    List<Call> waiting = List.of(rig.submit(3000), rig.submit(10));
    assertThat(waiting).extracting(Call::route).containsOnly("waiting");
    running.finish();
    assertThat(waiting).extracting(Call::route).containsOnly("d1");
  }

  @Test
  void anotherRoutersWorkTakesRoomButNeverAllOfIt() {
    rig.change(
        "d1",
        node -> {
          node.maxSequences = 8;
          node.running = 8;
        });
    assertThat(submit(0).route()).isEqualTo("d1");
    Call second = submit(0);
    assertThat(second.route()).isEqualTo("waiting");
    rig.change("d1", node -> node.running = 7);
    assertThat(second.route()).isEqualTo("d1");
  }

  @Test
  void aBrokenStreamGoesBeforeEveryNewRequestAndOutsideTheBound() {
    Call stream = submit(5).tokens(3);
    List<Call> queue = Stream.generate(() -> submit(-1)).limit(3).toList();
    stream.fail(Failure.NODE);
    rig.poll();
    assertThat(stream.route()).isEqualTo("d1");
    assertThat(queue).extracting(Call::route).containsOnly("waiting");
  }

  private Call submit(int priority) {
    return rig.submit(rig.request(Rig.prompt(1, 10)), priority, null);
  }
}
