package dev.baton.handoff;

import static dev.baton.handoff.Pair.generation;
import static dev.baton.handoff.Pair.prompt;
import static dev.baton.handoff.Pair.reference;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.engine.Job;
import dev.baton.engine.Ticket;
import dev.baton.handoff.Pair.Answer;
import dev.baton.handoff.service.Exit;
import dev.baton.handoff.service.NodeService;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Failure;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.Role;
import dev.baton.transfer.Fault;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A decode node drains while it has a stream. The test plays the router. */
class MoveTest {
  private static final int PROMPT_LENGTH = 30;
  private static final Generation REQUEST = generation(prompt(1, PROMPT_LENGTH), 8);
  private static final List<GenerationEvent> REFERENCE = reference(REQUEST);
  private static final Duration A_MOMENT = Duration.ofSeconds(3);

  @AutoClose private final Pair pair = new Pair(Role.DECODE, Pair.FINGERPRINT);
  private final NodeService leaving = pair.lending;
  private final Answer first =
      Pair.submit(leaving.puller(), new DecodeOrder(Pair.PREFILL.id(), REQUEST, null));

  /** The second token ends a block, and after the seventh the lender's step ends the answer. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void theStreamMovesWithItsKvAndNothingIsRecomputed(int tokens) {
    drainAndYieldAfter(tokens);
    assertThat(first.events)
        .endsWith(new GenerationEvent.Draining(), new GenerationEvent.Yielded());
    assertThat(first.closed).isTrue();

    Answer second = pair.submit(move());
    pair.pass(A_MOMENT);

    assertThat(Stream.concat(first.tokens().stream(), second.tokens().stream()))
        .isEqualTo(REFERENCE);
    assertThat(leaving.status().promptTokensComputed()).isEqualTo(PROMPT_LENGTH);
    assertThat(pair.borrowing.status().promptTokensComputed()).isZero();
    assertThat(leaving.exit()).isCompletedWithValue(Exit.DRAINED);
    pair.assertClean();
  }

  @Test
  void onlyTheBlocksThatTheTargetLacksMove() {
    Pair.runLocally(pair.decode, generation(REQUEST.tokens(), 1));
    drainAndYieldAfter(4);

    pair.submit(move());
    pair.settle();

    assertThat(pair.transfer.bytes).isEqualTo(2 * pair.decode.engine.layout().blockBytes());
  }

  @Test
  void theNodeStaysUntilTheTargetHasCommitted() {
    drainAndYieldAfter(4);
    pair.transfer.held = true;
    pair.submit(move());
    pair.pass(Pair.LIMITS.leaseTerm().multipliedBy(2));
    assertThat(leaving.exit()).isNotDone();

    pair.transfer.held = false;
    pair.pass(A_MOMENT);

    assertThat(leaving.exit()).isCompletedWithValue(Exit.DRAINED);
  }

  @Test
  void withNoPeerTheStreamEndsInPlace() {
    drainAfter(2);
    pair.pass(A_MOMENT);

    assertThat(first.tokens()).isEqualTo(REFERENCE);
    assertThat(leaving.exit()).isCompletedWithValue(Exit.DRAINED);
  }

  @Test
  void ifTheTargetHasGoneTheNodeTakesTheStreamBack() {
    drainAndYieldAfter(4);

    Answer second =
        Pair.submit(
            leaving.puller(),
            new DecodeOrder(Pair.PREFILL.id(), rest(), null, false, REQUEST.attempt()));
    pair.settle();

    assertThat(second.tokens()).isEqualTo(REFERENCE.subList(4, 8));
    assertThat(leaving.status().promptTokensComputed()).isEqualTo(PROMPT_LENGTH);
  }

  @Test
  void aTargetWithNoRoomRefusesTheMoveAtOnceAndLeavesItsKvParked() {
    Ticket filler = reserveOnTarget(TestNode.POOL_BLOCKS - 1);
    drainAndYieldAfter(4);
    Answer refused = pair.submit(move());
    pair.settle();
    assertThat(refused.failure().cause()).isEqualTo(Failure.BUSY);

    filler.release();
    Answer second = pair.submit(move());
    pair.settle();
    assertThat(second.tokens()).isEqualTo(REFERENCE.subList(4, 8));
  }

  @Test
  void aMoveThatFitsDoesNotWaitBehindAPromptThatDoesNot() {
    reserveOnTarget(2);
    reserveOnTarget(TestNode.POOL_BLOCKS - 1);
    drainAndYieldAfter(4);
    Answer second = pair.submit(move());
    pair.settle();

    assertThat(second.tokens()).isEqualTo(REFERENCE.subList(4, 8));
  }

  @Test
  void ifTheRouterVanishesAfterTheYieldTheNodeIsCleanWithinOneLease() {
    drainAndYieldAfter(4);
    pair.pass(Pair.LIMITS.leaseTerm());
    assertThat(leaving.exit()).isNotDone();

    pair.pass(Duration.ofSeconds(1));
    pair.assertClean();
    Answer late = pair.submit(move());
    pair.pass(A_MOMENT);

    assertThat(late.failure().cause()).isEqualTo(Failure.HANDOFF);
    assertThat(leaving.exit()).isCompletedWithValue(Exit.DRAINED);
  }

  @Test
  void aYieldOrAMoveThatIsDeliveredTwiceTakesEffectOnce() {
    drainAndYieldAfter(4);
    leaving.puller().requestYield(REQUEST.attempt());

    Answer second = pair.submit(move());
    Answer repeat = pair.submit(move());
    pair.settle();

    assertThat(second.tokens()).isEqualTo(REFERENCE.subList(4, 8));
    assertThat(repeat.failure().cause()).isEqualTo(Failure.HANDOFF);
    pair.assertClean();
  }

  @Test
  void aDecodeNodeComputesNoPromptForAnother() {
    assertThat(pair.run(REQUEST).failure().message()).contains("it is a decode node");
  }

  @Test
  void theLinkToADrainingNodeShowsOnceItIsWarmAndIsForgottenWhenItEnds() {
    pair.puller.meet(List.of(Pair.PREFILL));
    pair.settle();
    assertThat(pair.puller.links())
        .extracting(LinkStatus::state)
        .containsExactly(LinkStatus.State.NEGOTIATING);
    pair.endWarmUp.run();
    pair.settle();
    assertThat(pair.puller.links())
        .extracting(LinkStatus::state)
        .containsExactly(LinkStatus.State.OPEN);

    pair.transfer.end(Fault.PEER_GONE, "it has exited");
    pair.pass(A_MOMENT);

    assertThat(pair.puller.links()).isEmpty();
  }

  private void drainAfter(int tokens) {
    while (first.tokens().size() < tokens) {
      assertThat(pair.step()).isTrue();
    }
    leaving.drain();
  }

  private Ticket reserveOnTarget(int blocks) {
    Generation other = generation(prompt(2, blocks * TestNode.BLOCK), 1);
    return pair.decode.engine.submit(new Job.Receive(other, _ -> {}, _ -> {}));
  }

  private void drainAndYieldAfter(int tokens) {
    drainAfter(tokens);
    leaving.puller().requestYield(REQUEST.attempt());
    pair.settle();
  }

  private DecodeOrder move() {
    return new DecodeOrder("d", rest(), Pair.PREFILL, false, REQUEST.attempt());
  }

  private Generation rest() {
    IntStream answer = first.tokens().stream().mapToInt(token -> ((Token) token).id());
    return REQUEST.resume(
        new AttemptId("test", 1),
        IntStream.concat(Arrays.stream(REQUEST.tokens()), answer).toArray());
  }
}
