package dev.baton.engine;

import static dev.baton.engine.Jobs.drain;
import static dev.baton.engine.Jobs.failure;
import static dev.baton.engine.Jobs.generation;
import static dev.baton.engine.Jobs.prompt;
import static dev.baton.engine.Jobs.submit;
import static dev.baton.engine.Jobs.tokens;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.baton.protocol.BlockRun;
import dev.baton.protocol.Capacity;
import dev.baton.protocol.Failure;
import dev.baton.protocol.FinishReason;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Started;
import dev.baton.protocol.GenerationEvent.Token;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EngineTest {
  private static final Duration MAX_WAIT = Duration.ofSeconds(5);
  private static final int MAX_JOBS = 24;
  private static final int MAX_LENGTH = 64;

  private Instant now = Instant.EPOCH;
  private final HashingBackend backend = new HashingBackend(16);
  private final Engine engine = engine(backend, 8);

  @Test
  void aLongPromptIsChunkedBehindThoseThatDecode() {
    submit(engine, generation(prompt(1, 3), 10));
    engine.work();
    submit(engine, generation(prompt(2, 17), 1));
    drain(engine);

    assertThat(backend.passes.subList(0, 5))
        .containsExactly(List.of(3), List.of(1, 7), List.of(1, 7), List.of(1, 3), List.of(1));
  }

  @Test
  void aRepeatedPromptComputesOnlyItsLastBlock() {
    Generation generation = generation(prompt(1, 12), 3);
    List<GenerationEvent> cold = submit(engine, generation);
    drain(engine);
    List<GenerationEvent> warm = submit(engine, generation);
    drain(engine);

    assertThat(cold.getFirst()).isEqualTo(new Started(0));
    assertThat(warm.getFirst()).isEqualTo(new Started(8));
    assertThat(tokens(warm)).isEqualTo(tokens(cold));
    assertThat(engine.stats().promptTokensComputed()).isEqualTo(12 + 4);
  }

  @Test
  void everyAnswerEqualsAnIdleEnginesUnderSharingPreemptionAndCancellation() {
    Random random = new Random(7);
    for (int round = 0; round < 50; round++) {
      List<Generation> generations = new ArrayList<>();
      List<List<GenerationEvent>> answers = new ArrayList<>();
      for (int i = 0; i < 20; i++) {
        int[] prompt = prompt(random.nextInt(3), 1 + random.nextInt(30));
        generations.add(generation(prompt, 1 + random.nextInt(50)));
        answers.add(submit(engine, generations.getLast()));
        Ticket cancelled = engine.submit(new Job.Generate(generation(prompt, 20), _ -> {}));
        IntStream.range(0, random.nextInt(4)).forEach(_ -> engine.work());
        cancelled.release();
      }
      drain(engine);

      for (int i = 0; i < generations.size(); i++) {
        assertThat(tokens(answers.get(i))).isEqualTo(reference(generations.get(i)));
      }
      assertThat(engine.stats().blocks().held()).isZero();
    }
    assertThat(engine.stats().counts().preemptions()).isPositive();
  }

  @Test
  void sequencesThatOutgrowThePoolTogetherTakeTurns() {
    List<GenerationEvent> older = submit(engine, generation(prompt(1, 4), 60));
    List<GenerationEvent> younger = submit(engine, generation(prompt(2, 4), 60));
    drain(engine);

    assertThat(tokens(older)).isEqualTo(reference(generation(prompt(1, 4), 60)));
    assertThat(tokens(younger)).isEqualTo(reference(generation(prompt(2, 4), 60)));
    assertThat(younger).filteredOn(Started.class::isInstance).hasSize(1);
    assertThat(engine.stats().promptTokensComputed()).as("some were recomputed").isGreaterThan(8);
  }

  @Test
  void twentyRequestsThatEachGrowToOverAThirdOfThePoolAllEnd() {
    int block = HashingBackend.BLOCK_SIZE;
    Engine small = Jobs.engine(new HashingBackend(64), () -> now);
    List<Generation> growing =
        IntStream.range(0, 20).mapToObj(i -> generation(prompt(i, 8 * block), 16 * block)).toList();
    List<List<GenerationEvent>> answers = growing.stream().map(one -> submit(small, one)).toList();

    assertThat(failure(submit(small, generation(prompt(0, 65 * block), 1))))
        .isEqualTo(Failure.INVALID);
    drain(small);

    assertThat(answers.stream().map(Jobs::tokens))
        .containsExactlyElementsOf(
            growing.stream().map(one -> Jobs.reference(one, 64 * block)).toList());
    assertThat(small.stats().promptTokensComputed())
        .as("some were preempted")
        .isGreaterThan(20L * 8 * block);
    assertThat(small.stats().blocks().held()).isZero();
  }

  @Test
  void theStatusTellsThePaceAndThePromptTokensThatAreLeft() {
    backend.duringPass =
        () -> now = now.plusMillis(backend.passes.getLast().getFirst() == 1 ? 10 : 100);
    submit(engine, generation(prompt(1, 24), 5));

    engine.work();
    engine.work();
    assertThat(engine.stats().capacity().queuedPromptTokens()).isEqualTo(16);
    drain(engine);

    Capacity capacity = engine.stats().capacity();
    assertThat(capacity.prefillTokensPerSecond()).isCloseTo(80, within(1e-9));
    assertThat(capacity.decodeStepSeconds()).isCloseTo(0.01, within(1e-9));
    assertThat(capacity.queuedPromptTokens()).isZero();
  }

  @Test
  void anAttemptThatResumesDrawsWhatTheFirstWouldHave() {
    int[] prompt = prompt(1, 5);
    List<Token> whole = reference(generation(prompt, 8));
    int[] resumed =
        IntStream.concat(Arrays.stream(prompt), whole.stream().limit(3).mapToInt(Token::id))
            .toArray();

    assertThat(reference(generation(resumed, 5))).isEqualTo(whole.subList(3, 8));
  }

  @Test
  void theModelsLimitEndsAnAnswer() {
    assertThat(reference(generation(prompt(1, MAX_LENGTH - 1), Integer.MAX_VALUE)))
        .extracting(Token::finish)
        .containsExactly(FinishReason.LENGTH);
  }

  @Test
  void anImpossibleJobIsRefusedAtOnce() {
    assertThat(failure(submit(engine, generation(prompt(1, MAX_LENGTH), 1))))
        .isEqualTo(Failure.INVALID);
    assertThat(failure(submit(engine, generation(new int[] {HashingBackend.VOCABULARY}, 1))))
        .isEqualTo(Failure.INVALID);
    assertThat(failure(submit(engine, generation(new int[] {-1}, 1)))).isEqualTo(Failure.INVALID);
  }

  @Test
  void aFirstTokenForAJobThatWantsNoneFailsOnlyThatJob() {
    List<GenerationEvent> events = new ArrayList<>();
    Generation scoring = generation(prompt(1, 5), 1).scoringPrompt(0, 0);
    Ticket ticket = engine.submit(new Job.Receive(scoring, events::add, _ -> {}));
    engine.work();
    ticket.resume(1);
    assertThat(failure(events)).isEqualTo(Failure.HANDOFF);
  }

  @Test
  void aFullQueueIsBusy() {
    IntStream.range(0, MAX_JOBS).forEach(i -> submit(engine, generation(prompt(i, 2), 1)));

    assertThat(failure(submit(engine, generation(prompt(0, 2), 1)))).isEqualTo(Failure.BUSY);
  }

  @Test
  void aJobThatFindsNoRoomInTimeIsBusy() {
    engine.submit(new Job.Receive(generation(prompt(1, 63), 1), _ -> {}, _ -> {}));
    List<GenerationEvent> late = submit(engine, generation(prompt(2, 2), 1));

    now = now.plus(MAX_WAIT);
    drain(engine);
    assertThat(late).isEmpty();

    now = now.plusMillis(1);
    drain(engine);
    assertThat(failure(late)).isEqualTo(Failure.BUSY);
  }

  @Test
  void aPrefillAnnouncesEachBlockAfterItsLastWriteAndKeepsThem() {
    List<BlockRun> runs = new ArrayList<>();
    Ticket ticket =
        engine.submit(new Job.Prefill(generation(prompt(1, 19), 5), _ -> {}, runs::add));

    engine.work();
    assertThat(runs).extracting(BlockRun::end).containsExactly(2);
    drain(engine);
    assertThat(runs).extracting(BlockRun::end).containsExactly(2, 4, 5);
    assertThat(engine.stats().blocks().held()).isEqualTo(5);

    ticket.release();
    drain(engine);
    assertThat(engine.stats().blocks().held()).isZero();
  }

  @Test
  void aPoolTooSmallForTheLimitStopsStartUp() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> engine(new HashingBackend(15), 8))
        .withMessageContaining("needs 16 KV blocks and the pool has 15");
  }

  private static List<Token> reference(Generation generation) {
    return Jobs.reference(generation, MAX_LENGTH);
  }

  private Engine engine(HashingBackend model, int batchTokens) {
    EngineLimits limits =
        new EngineLimits(
            HashingBackend.VOCABULARY, batchTokens, 6, MAX_LENGTH, MAX_JOBS, 10_000, MAX_WAIT);
    return new Engine(model, limits, Runnable::run, () -> now);
  }
}
