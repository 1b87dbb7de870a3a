package dev.baton.engine;

import static dev.baton.engine.Jobs.drain;
import static dev.baton.engine.Jobs.generation;
import static dev.baton.engine.Jobs.prompt;
import static dev.baton.engine.Jobs.tokens;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.engine.backend.Backend;
import dev.baton.protocol.Failure;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.protocol.Origin;
import dev.baton.protocol.Share;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A node of four places, whichever routers its requests come from. */
class FairShareTest {
  private static final Origin LARGE = new Origin("large", 0);
  private static final Origin CHAT = new Origin("chat", 0);
  private static final int MAX_LENGTH = 64;

  private record Choice(Generation generation, List<GenerationEvent> events, Ticket ticket) {
    boolean madeWay() {
      return events.stream().anyMatch(e -> e instanceof Failed f && f.cause() == Failure.PREEMPTED);
    }
  }

  private Engine engine = engine(new HashingBackend(256));
  private int seeds;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aChatTakesOnePlaceFromARequestThatHasThemAll(boolean overlapped) {
    engine = engine(overlapped ? new LateBackend(256) : new HashingBackend(256));
    List<Choice> large = submit(LARGE, 6, 2);
    work(5);
    assertThat(large).filteredOn(choice -> !choice.events.isEmpty()).hasSize(4);

    Choice chat = submit(CHAT, 1, 2).getFirst();
    work(overlapped ? 3 : 2);

    assertThat(tokens(chat.events)).isNotEmpty();
    assertThat(large).filteredOn(Choice::madeWay).containsExactly(large.get(3));
    drain(engine);
    large.forEach(this::assertGoesOnExactly);
    assertThat(engine.stats().blocks().held()).isZero();
  }

  @Test
  void noMoreAreTakenInThanAPassHasTokensFor() {
    Engine eightTokens = Jobs.engine(new HashingBackend(256), () -> Instant.EPOCH);
    for (int seed = 0; seed < 12; seed++) {
      Generation generation = Jobs.generation(Jobs.prompt(seed, 2), 4);
      eightTokens.submit(new Job.Receive(generation, _ -> {}, _ -> {}), RetryContext.NONE);
    }
    eightTokens.work();

    assertThat(eightTokens.stats().blocks().held()).isEqualTo(8);
  }

  @Test
  void aChatTakesBlocksFromARequestThatHasThemAll() {
    engine = engine(new HashingBackend(16));
    List<Choice> large = submit(LARGE, 2, 29);
    work(1);

    Choice chat = submit(CHAT, 1, 2).getFirst();
    work(1);

    assertThat(tokens(chat.events)).isNotEmpty();
    assertThat(large).extracting(Choice::madeWay).containsExactly(false, true);
  }

  @Test
  void aFullPoolPreemptsTheLargestRequestAndNotTheYoungest() {
    engine = engine(new HashingBackend(16));
    submit(LARGE, 3, 2);
    Choice chat = submit(CHAT, 1, 2).getFirst();

    work(25);

    assertThat(tokens(chat.events)).hasSize(25);
  }

  @Test
  void twoLargeRequestsEndUpWithHalfEach() {
    List<Choice> first = submit(LARGE, 4, 2);
    work(1);
    List<Choice> second = submit(new Origin("second", 0), 4, 2);
    work(5);

    assertThat(first).filteredOn(Choice::madeWay).hasSize(2);
    assertThat(second).filteredOn(choice -> !choice.events.isEmpty()).hasSize(2);
    assertThat(second).noneMatch(Choice::madeWay);
    assertThat(engine.stats().capacity().shares())
        .containsExactly(new Share(LARGE, 2), new Share(new Origin("second", 0), 4));
  }

  @Test
  void noRequestLosesItsLastPlaceAndNoneMakesWayForALessUrgentOne() {
    List<Choice> placed = new ArrayList<>(submit(new Origin("urgent", -1), 3, 2));
    placed.addAll(submit(new Origin("single", 5), 1, 2));
    work(1);

    Choice chat = submit(CHAT, 1, 2).getFirst();
    work(5);

    assertThat(chat.events).isEmpty();
    assertThat(placed).noneMatch(Choice::madeWay);
  }

  @Test
  void oneThatAwaitsItsPromptMakesWayAndKeepsItsBlocksUntilReleased() {
    engine = engine(new HashingBackend(16));
    List<Choice> large = Stream.generate(() -> receive(20)).limit(3).toList();
    work(1);

    Choice chat = submit(CHAT, 1, 10).getFirst();
    work(3);
    assertThat(large).extracting(Choice::madeWay).containsExactly(false, false, true);
    assertThat(engine.stats().blocks().quarantined()).isEqualTo(5);
    assertThat(chat.events).isEmpty();

    large.getLast().ticket.release();
    work(1);
    assertThat(tokens(chat.events)).isNotEmpty();
  }

  /** As its router would, if it has made way. */
  private void assertGoesOnExactly(Choice choice) {
    List<Token> answer = new ArrayList<>(tokens(choice.events));
    if (choice.madeWay()) {
      Generation first = choice.generation;
      int[] soFar =
          IntStream.concat(Arrays.stream(first.tokens()), answer.stream().mapToInt(Token::id))
              .toArray();
      List<GenerationEvent> rest = Jobs.submit(engine, first.resume(first.attempt(), soFar));
      drain(engine);
      answer.addAll(tokens(rest));
    }
    assertThat(answer).isEqualTo(Jobs.reference(choice.generation, MAX_LENGTH));
  }

  private List<Choice> submit(Origin origin, int choices, int promptLength) {
    return Stream.generate(() -> submit(origin, promptLength, Job.Generate::new))
        .limit(choices)
        .toList();
  }

  private Choice receive(int promptLength) {
    return submit(LARGE, promptLength, (one, events) -> new Job.Receive(one, events, _ -> {}));
  }

  private Choice submit(
      Origin origin, int length, BiFunction<Generation, Consumer<GenerationEvent>, Job> job) {
    Generation generation = generation(prompt(seeds++, length), 30);
    List<GenerationEvent> events = new ArrayList<>();
    Ticket ticket = engine.submit(job.apply(generation, events::add), RetryContext.NONE, origin);
    return new Choice(generation, events, ticket);
  }

  private void work(int steps) {
    IntStream.range(0, steps).forEach(_ -> engine.work());
  }

  private static Engine engine(Backend backend) {
    EngineLimits limits =
        new EngineLimits(
            HashingBackend.VOCABULARY, 64, 4, MAX_LENGTH, 64, 10_000, Duration.ofHours(1));
    return new Engine(backend, limits, Runnable::run, () -> Instant.EPOCH);
  }
}
