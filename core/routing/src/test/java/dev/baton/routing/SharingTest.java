package dev.baton.routing;

import static dev.baton.routing.placement.Disaggregation.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Failure;
import dev.baton.protocol.Origin;
import dev.baton.protocol.Share;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Requests of many choices beside those of one, on a node of four places. */
class SharingTest {
  private static final Duration WAIT = Duration.ofSeconds(5);
  private static final int MAX_QUEUED = 8;
  private static final Origin LARGE = new Origin("large", 0);

  private final Rig rig = new Rig(new RoutingSettings(NEVER, MAX_QUEUED, WAIT, WAIT, 4), "d1");

  @BeforeEach
  void makeRoomForFour() {
    rig.change("d1", node -> node.maxSequences = 4);
  }

  @Test
  void aLoneRequestHasTheWholeBatchAndItsOtherChoicesWaitForAsLongAsItRuns() {
    List<Call> large = rig.submitAll(LARGE, 128, 10);
    rig.pass(AdmissionQueue.RESUME_WAIT.plus(WAIT));

    assertThat(large).filteredOn(Call::isRunning).hasSize(4);
    assertThat(large).extracting(Call::served).containsOnly("d1");
  }

  @Test
  void aChatIsSentAtOnceAndTheChoiceThatMakesWayGoesOnAfterIt() {
    List<Call> large = rig.submitAll(LARGE, 128, 10);
    Call chat = rig.submit(10);
    assertThat(chat.route()).isEqualTo("d1");

    Call preempted = large.get(3).tokens(5).fail(Failure.PREEMPTED);
    assertThat(preempted.route()).isEqualTo("waiting");
    Call another = rig.submit(10);
    assertThat(another.route()).as("the node does not rest").isEqualTo("d1");

    chat.finish();
    another.finish();
    assertThat(preempted.generation().tokens()).hasSize(15);
    assertThat(rig.gate("d1").faults).isZero();
  }

  @Test
  void aChatIsSentAtOnceIfItIsBlocksThatAreTaken() {
    rig.change("d1", node -> node.blocks = 32);
    assertThat(rig.submitAll(LARGE, 4, 1000)).filteredOn(Call::isRunning).hasSize(2);

    assertThat(rig.submit(10).route()).isEqualTo("d1");
  }

  @Test
  void noMoreAreSentThanCanBeGivenAPlace() {
    rig.submitAll(LARGE, 128, 10);

    assertThat(Stream.generate(() -> rig.submit(10).route()).limit(4))
        .containsExactly("d1", "d1", "d1", "waiting");
  }

  @Test
  void aSecondLargeRequestGetsHalf() {
    rig.submitAll(LARGE, 128, 10);

    assertThat(rig.submitAll(new Origin("second", 0), 128, 10))
        .filteredOn(Call::isRunning)
        .hasSize(2);
  }

  @Test
  void anotherRoutersLargeRequestMakesWayToo() {
    rig.change(
        "d1",
        node -> {
          node.running = 4;
          node.shares = List.of(new Share(LARGE, 4));
        });

    assertThat(Stream.generate(() -> rig.submit(10).route()).limit(4))
        .containsExactly("d1", "d1", "d1", "waiting");
  }

  @Test
  void aMoreUrgentRequestKeepsTheBatch() {
    rig.submitAll(new Origin("urgent", -1), 4, 10);

    assertThat(rig.submit(10).route()).isEqualTo("waiting");
  }

  @Test
  void withMoreRequestsThanPlacesTheyTakeTurns() {
    rig.change("d1", node -> node.maxSequences = 1);
    List<Call> first = rig.submitAll(LARGE, 3, 10);
    List<Call> second = rig.submitAll(new Origin("second", 0), 3, 10);
    Call chat = rig.submit(10);

    assertThat(
            List.of(first.get(0), first.get(1), second.get(0), chat, first.get(2), second.get(1)))
        .extracting(Call::served)
        .containsOnly("d1");
  }

  @Test
  void aFullQueueRefusesItsLargestNewRequest() {
    Stream.generate(() -> rig.submit(10)).limit(4).forEach(Call::attempt);
    List<Call> large = rig.submitAll(LARGE, MAX_QUEUED, 10);

    assertThat(rig.submit(10).route()).isEqualTo("waiting");
    assertThat(large.getLast().route()).isEqualTo("BUSY");
  }
}
