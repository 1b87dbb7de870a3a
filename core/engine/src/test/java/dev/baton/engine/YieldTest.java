package dev.baton.engine;

import static dev.baton.engine.Jobs.drain;
import static dev.baton.engine.Jobs.failure;
import static dev.baton.engine.Jobs.generation;
import static dev.baton.engine.Jobs.prompt;
import static dev.baton.engine.Jobs.submit;
import static dev.baton.engine.Jobs.tokens;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Failure;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.protocol.GenerationEvent.Yielded;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A sequence stops, and leaves its blocks to the attempt that goes on from it. */
class YieldTest {
  private static final Duration KEEP = Duration.ofSeconds(10);
  private static final Generation FIRST = generation(prompt(1, 20), 12);
  private static final RetryContext AFTER_FIRST = new RetryContext(false, FIRST.attempt());

  private Instant now = Instant.EPOCH;
  private final Engine engine = Jobs.engine(new HashingBackend(16), () -> now);
  private final List<GenerationEvent> events = new ArrayList<>();
  private final Ticket ticket = engine.submit(new Job.Generate(FIRST, events::add));

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void theHeirRecomputesNothingWheneverTheYieldIsAskedFor(int passes) {
    yieldAfter(passes);
    assertThat(events.getLast()).isEqualTo(new Yielded());

    List<GenerationEvent> rest = submit(engine, heir(), AFTER_FIRST);
    drain(engine);

    assertThat(Stream.concat(tokens(events).stream(), tokens(rest).stream()))
        .containsExactlyElementsOf(Jobs.reference(FIRST, 64));
    assertThat(engine.stats().promptTokensComputed()).isEqualTo(20);
    assertThat(engine.stats().blocks().held()).isZero();
  }

  @Test
  void oneThatHoldsNoBlocksIsGivenBack() {
    yieldAfter(0);

    assertThat(failure(events)).isEqualTo(Failure.DRAINING);
  }

  @Test
  void blocksThatNoHeirClaimsAreFreedInTime() {
    yieldAfter(4);
    now = now.plus(KEEP);
    drain(engine);
    assertThat(engine.stats().blocks().held()).isEqualTo(6);

    now = now.plusMillis(1);
    drain(engine);

    assertThat(engine.stats().blocks().held()).isZero();
    assertThat(failure(submit(engine, heir(), AFTER_FIRST))).isEqualTo(Failure.DRAINING);
  }

  @Test
  void blocksGoToOneHeirAndOnlyIfItsTokensAndSaltAreTheSame() {
    yieldAfter(4);

    for (Generation stranger : List.of(FIRST, generation(prompt(2, 22), 5), heir().salted("x"))) {
      assertThat(failure(submit(engine, stranger, AFTER_FIRST))).isEqualTo(Failure.DRAINING);
    }
    assertThat(submit(engine, heir(), AFTER_FIRST))
        .containsExactly(new GenerationEvent.Started(21));
    assertThat(failure(submit(engine, heir(), AFTER_FIRST))).isEqualTo(Failure.DRAINING);
  }

  private void yieldAfter(int passes) {
    IntStream.range(0, passes).forEach(_ -> engine.work());
    ticket.requestYield(KEEP);
    drain(engine);
    ticket.release();
  }

  private Generation heir() {
    IntStream answer = tokens(events).stream().mapToInt(Token::id);
    return FIRST.resume(
        new AttemptId("heir", 1),
        IntStream.concat(Arrays.stream(FIRST.tokens()), answer).toArray());
  }
}
