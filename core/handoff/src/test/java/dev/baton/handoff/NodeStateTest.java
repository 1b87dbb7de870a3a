package dev.baton.handoff;

import static dev.baton.handoff.Pair.generation;
import static dev.baton.handoff.Pair.prompt;
import static dev.baton.handoff.Pair.reference;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.baton.engine.Job;
import dev.baton.engine.Ticket;
import dev.baton.handoff.Pair.Answer;
import dev.baton.handoff.service.Exit;
import dev.baton.handoff.service.NodeLimits;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Failure;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.NodeState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Nodes that are cordoned, draining, faulty or busy, and whom a router is told to blame. */
class NodeStateTest {
  private static final Generation A = generation(prompt(1, 40), 4);
  private static final Duration SECOND = Duration.ofSeconds(1);
  private static final Duration PASS_LIMIT = NodeLimits.DEFAULT.pass();

  @AutoClose private final Pair pair = new Pair();

  @Test
  void aCordonedNodeFinishesWhatItHasAndTakesNoMoreUntilItIsUncordoned() {
    Answer running = inMidTransfer();
    pair.borrowing.cordon(true);
    assertThat(pair.borrowing.state()).isEqualTo(NodeState.CORDONED);
    assertThat(pair.run(A).failure().cause()).isEqualTo(Failure.DRAINING);

    pair.transfer.held = false;
    pair.pass(SECOND.multipliedBy(5));
    assertThat(running.tokens()).isEqualTo(reference(A));
    assertThat(pair.borrowing.exit()).isNotDone();

    pair.borrowing.cordon(false);
    assertThat(pair.run(A).tokens()).isEqualTo(reference(A));
  }

  @Test
  void aDrainingPrefillNodeLeavesOnlyAfterItsLeasesSettle() {
    Answer running = inMidTransfer();
    pair.lending.drain();
    pair.lending.cordon(false);
    assertThat(pair.run(A).failure().cause()).isEqualTo(Failure.PREFILL_DRAINING);
    pair.pass(Pair.LIMITS.leaseTerm().multipliedBy(2));
    assertThat(pair.lending.status().leases()).isOne();
    assertThat(pair.lending.exit()).isNotDone();

    pair.transfer.held = false;
    pair.pass(SECOND.multipliedBy(3));

    assertThat(running.tokens()).isEqualTo(reference(A));
    assertThat(pair.lending.exit()).isCompletedWithValue(Exit.DRAINED);
  }

  @Test
  void aYieldWaitsForAHandOffThatHasBegunAndGivesBackOneThatHasNot() {
    Answer begun = inMidTransfer();
    pair.prefill.frozen = true;
    Answer queued = pair.run(generation(prompt(2, 40), 4));

    pair.puller.requestYield(A.attempt());
    pair.settle();
    assertThat(queued.failure().cause()).isEqualTo(Failure.DRAINING);
    assertThat(begun.closed).isFalse();

    pair.prefill.frozen = false;
    pair.transfer.held = false;
    pair.settle();
    assertThat(begun.events.getLast()).isEqualTo(new GenerationEvent.Yielded());
  }

  @Test
  void aDrainThatReachesItsDeadlineFailsWhatIsLeft() {
    pair.decode.engine.submit(new Job.Receive(generation(prompt(2, 120), 1), _ -> {}, _ -> {}));
    Answer waiting = pair.run(A);
    pair.borrowing.drain();
    pair.pass(NodeLimits.DEFAULT.drain());
    assertThat(waiting.closed).isFalse();

    pair.pass(SECOND.multipliedBy(3));

    assertThat(waiting.failure().message()).contains("--drain-timeout");
    assertThat(pair.borrowing.exit()).isCompletedWithValue(Exit.FAILED);
  }

  @Test
  void aPrefillEngineThatThrowsIsNamedAndItsNodeExits() {
    pair.prefill.duringPass =
        () -> {
          throw new IllegalStateException("illegal address");
        };
    Answer answer = pair.submit(A);
    assertThatIllegalStateException().isThrownBy(pair::settle);
    pair.prefill.engine.stop("illegal address");
    pair.settle();

    assertThat(answer.failure().cause()).isEqualTo(Failure.PREFILL_ENGINE);
    assertThat(pair.lending.state()).isEqualTo(NodeState.FAULTY);
    assertThat(pair.lending.status().fault()).isEqualTo("illegal address");
    assertThat(pair.run(A).failure().cause())
        .as("a later one is no suspect")
        .isEqualTo(Failure.HANDOFF);
    pair.pass(SECOND);
    assertThat(pair.lending.exit()).isCompletedWithValue(Exit.FAILED);
    assertThat(pair.borrowing.status().blocks().held()).isZero();
  }

  @Test
  void aStuckEngineFailsItsStreamsAndIsSoundAgainIfThePassEnds() {
    Answer answer = pair.submit(new DecodeOrder("d", A, null));
    List<NodeState> states = new ArrayList<>();
    pair.decode.duringPass =
        () -> {
          pair.decode.duringPass = () -> {};
          for (Duration time : List.of(PASS_LIMIT, SECOND, SECOND)) {
            pair.stall(time);
            states.add(pair.borrowing.state());
          }
        };
    pair.settle();

    assertThat(states).containsExactly(NodeState.READY, NodeState.FAULTY, NodeState.FAULTY);
    assertThat(answer.failure().cause()).isEqualTo(Failure.ENGINE);
    assertThat(pair.borrowing.exit()).isNotDone();
    assertThat(pair.run(A).tokens()).isEqualTo(reference(A));
    pair.assertClean();
  }

  @Test
  void aNodeWhoseEngineStaysStuckExits() {
    pair.decode.duringPass =
        () -> List.of(PASS_LIMIT, PASS_LIMIT, SECOND, SECOND).forEach(pair::stall);
    pair.submit(new DecodeOrder("d", A, null));
    pair.settle();

    assertThat(pair.borrowing.exit()).isCompletedWithValue(Exit.FAILED);
  }

  @Test
  void aPrefillNodeWithAFullQueueIsTheOneThatIsBusy() {
    for (int i = 0; i < pair.prefill.engine.limits().maxJobs(); i++) {
      pair.prefill.engine.submit(new Job.Receive(A, _ -> {}, _ -> {}));
    }

    assertThat(pair.run(A).failure().cause()).isEqualTo(Failure.PREFILL_BUSY);
    assertThat(pair.borrowing.status().blocks().held()).isZero();
  }

  @Test
  void prefillStartsOnlyOnceTheDecodeNodeHasReservedTheBlocks() {
    Ticket hog =
        pair.decode.engine.submit(new Job.Receive(generation(prompt(2, 120), 1), _ -> {}, _ -> {}));
    Answer answer = pair.run(A);
    assertThat(pair.lastLease).isNull();

    hog.release();
    pair.settle();

    assertThat(answer.tokens()).isEqualTo(reference(A));
  }

  private Answer inMidTransfer() {
    pair.transfer.held = true;
    return pair.run(A);
  }
}
