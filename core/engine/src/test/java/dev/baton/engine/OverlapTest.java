package dev.baton.engine;

import static dev.baton.engine.Jobs.drain;
import static dev.baton.engine.Jobs.generation;
import static dev.baton.engine.Jobs.prompt;
import static dev.baton.engine.Jobs.reference;
import static dev.baton.engine.Jobs.submit;
import static dev.baton.engine.Jobs.tokens;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.within;

import dev.baton.protocol.Adjustments;
import dev.baton.protocol.Failure;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.protocol.Sampling;
import dev.baton.protocol.ThinkingBudget;
import dev.baton.protocol.grammar.Rules;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** When the engine queues a pass behind one that it has not waited for, and when it does not. */
class OverlapTest {
  private static final Generation LONG = generation(prompt(1, 3), 30);

  private Instant now = Instant.EPOCH;
  private final LateBackend backend = new LateBackend(16);
  private final Engine engine = Jobs.engine(backend, () -> now);
  private final List<GenerationEvent> events = new ArrayList<>();

  @Test
  void aPassIsQueuedBeforeTheLastIsWaitedForAndNoneGoesPastAnAnswersLength() {
    submit(engine, generation(prompt(1, 3), 3));
    submit(engine, generation(prompt(2, 3), 4));
    drain(engine);

    assertThat(backend.calls)
        .containsExactly(
            "forward 2", "follow 2", "await", "follow 2", "await", "follow 1", "await", "await");
    assertThat(engine.stats().tokensGenerated()).isEqualTo(7);
  }

  @Test
  void aPromptsChunksAndItsFirstStepFollowThePassInFlight() {
    fly();
    submit(engine, generation(prompt(2, 10), 9));
    work(3);

    assertThat(backend.calls)
        .containsExactly("follow 2", "await", "follow 2", "await", "follow 2", "await");
  }

  @Test
  void aChunkIsLentWhenItsPassHasEndedThoughTheNextIsInFlight() {
    engine.submit(
        new Job.Prefill(
            generation(prompt(1, 10), 9), _ -> {}, run -> backend.calls.add("lend " + run.end())));
    drain(engine);

    assertThat(backend.calls)
        .containsExactly("forward 1", "follow 1", "await", "lend 2", "await", "lend 3");
  }

  @Test
  void aPromptWaitsForThePassInFlightToCacheItsPrefix() {
    submit(engine, generation(prompt(1, 9), 9));
    work(1);
    List<GenerationEvent> twin = submit(engine, generation(prompt(1, 9), 9));
    drain(engine);

    assertThat(twin.getFirst()).isEqualTo(new GenerationEvent.Started(8));
  }

  /** Its second position is in flight and ends a block, though it has no token there. */
  @Test
  void anAnswerThatIsStuckAtItsFirstTokenFailsAlone() {
    Rules rules = new Rules(_ -> {});
    List<GenerationEvent> stuck =
        submit(engine, generation(prompt(1, 3), 9).constrained(rules.build(rules.text("a"))));
    work(2);
    assertThat(stuck.getLast()).isInstanceOf(GenerationEvent.Failed.class);

    List<GenerationEvent> next = submit(engine, generation(prompt(2, 9), 3));
    drain(engine);
    assertThat(Jobs.tokens(next)).hasSize(3);
  }

  @Test
  void aSuspectEndsTheOverlap() {
    fly();
    submit(engine, generation(prompt(2, 3), 9), new RetryContext(true, null));
    work(5);

    assertThat(backend.calls)
        .containsExactly("follow 1", "await", "await", "forward 1", "await", "forward 1");
  }

  @Test
  void aHandOffIsGivenBlocksInFlightAndJoinsTheNextPassThatIsQueued() {
    fly();
    Generation moved = generation(prompt(2, 6), 9);
    Ticket ticket =
        engine.submit(
            new Job.Receive(
                moved, _ -> {}, run -> backend.receive(moved.tokens(), run.getFirst())));
    work(1);
    ticket.resume(0, () -> backend.calls.add("first token"));
    work(1);

    assertThat(backend.calls)
        .containsExactly("follow 1", "await", "follow 2", "await", "first token");
  }

  @Test
  void aJobThatFindsNoRoomDoesNotStopThePassesFromOverlapping() {
    fly();
    submit(engine, generation(prompt(2, 60), 1));
    work(2);

    assertThat(backend.calls).containsExactly("follow 1", "await", "follow 1", "await");
  }

  @Test
  void aSequenceThatIsReleasedInFlightHearsNoMoreAndKeepsItsBlocksUntilThePassEnds() {
    fly().release();
    backend.model.duringPass = () -> assertThat(engine.stats().blocks().held()).isEqualTo(2);
    drain(engine);

    assertThat(backend.calls).containsExactly("await");
    assertThat(tokens(events)).hasSize(2);
    assertThat(engine.stats().blocks().held()).isZero();
    assertThat(engine.stats().running()).isZero();
  }

  @Test
  void aYieldComesAfterThePassInFlight() {
    fly().requestYield(Duration.ofHours(1));
    drain(engine);

    assertThat(tokens(events)).isEqualTo(reference(LONG, 64).subList(0, 3));
    assertThat(events.getLast()).isEqualTo(new GenerationEvent.Yielded());
  }

  @Test
  void passesOverlapWhateverARequestAsksFor() {
    Adjustments all =
        new Adjustments(
            1, 1, 2, Map.of(7, 1f), 0.1f, 3, new ThinkingBudget(1, List.of(), List.of(5), true));
    Generation asking =
        new Generation(
            LONG.attempt(), LONG.tokens(), 9, new int[] {2}, new Sampling(1, 0, 1, 0, 0, all), 5);
    List<GenerationEvent> answer = submit(engine, asking);
    drain(engine);

    assertThat(backend.calls).filteredOn("follow 1"::equals).hasSize(8);
    assertThat(tokens(answer)).isEqualTo(reference(asking, 64));
  }

  @Test
  void theTimeOfAStepCountsOnePass() {
    backend.model.duringPass = () -> now = now.plusMillis(10);
    fly();
    drain(engine);

    assertThat(engine.stats().capacity().decodeStepSeconds()).isCloseTo(0.01, within(1e-9));
  }

  @Test
  void aPassInFlightThatThrowsIsBlamedOnlyOnSequencesThatAreOnTheDevice() {
    fly();
    List<GenerationEvent> bystander = submit(engine, generation(prompt(2, 60), 1));
    backend.model.duringPass =
        () -> {
          throw new IllegalStateException("illegal address");
        };

    assertThatIllegalStateException().isThrownBy(engine::work);
    engine.stop("it threw");

    assertThat(events.getLast()).isEqualTo(new Failed(Failure.ENGINE, "it threw"));
    assertThat(bystander.getLast()).isEqualTo(new Failed(Failure.NODE, "it threw"));
  }

  /** Leaves one sequence with two tokens told and the third in flight. */
  private Ticket fly() {
    Ticket ticket = engine.submit(new Job.Generate(LONG, events::add));
    work(3);
    backend.calls.clear();
    return ticket;
  }

  private void work(int steps) {
    IntStream.range(0, steps).forEach(_ -> engine.work());
  }
}
