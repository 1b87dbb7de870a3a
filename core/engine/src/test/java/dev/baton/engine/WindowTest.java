package dev.baton.engine;

import static dev.baton.engine.HashingBackend.BLOCK_SIZE;
import static dev.baton.engine.HashingBackend.group;
import static dev.baton.engine.Jobs.generation;
import static dev.baton.engine.Jobs.prompt;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.engine.backend.KvGroup;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.BlockRun;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Token;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** A model with a sliding window, on every layer or beside a full group. */
@ParameterizedClass
@ValueSource(booleans = {false, true})
class WindowTest {
  private static final int LONG = 32_000;
  private static final int MAX_LENGTH = LONG + 100;
  private static final int WINDOW = 1024;
  private static final int CHUNK = 512;
  private static final int WINDOW_BLOCKS = WINDOW / BLOCK_SIZE;

  private final boolean withFull;
  private final int windowed;
  private final HashingNode node;
  private final HashingNode lender;

  WindowTest(boolean withFull) {
    this.withFull = withFull;
    windowed = withFull ? 1 : 0;
    node = node(4 * WINDOW_BLOCKS);
    lender = node(4 * WINDOW_BLOCKS);
  }

  @Test
  void aLongPromptHoldsAndSendsNoMoreThanItsWindowNeeds() {
    Generation generation = generation(prompt(1, LONG + 1), 10);

    assertThat(node.pullFrom(lender, generation, RetryContext.NONE))
        .isEqualTo(reference(generation));

    assertThat(node.received[windowed]).isEqualTo(WINDOW_BLOCKS + 1);
    assertThat(node.mostHeld[windowed]).isEqualTo(WINDOW_BLOCKS + 1);
    assertThat(lender.mostHeld[windowed]).isEqualTo((WINDOW + CHUNK) / BLOCK_SIZE);
    if (withFull) {
      assertThat(node.received[0]).isEqualTo(LONG / BLOCK_SIZE + 1);
      assertThat(node.mostHeld[0]).isEqualTo(Math.ceilDiv(LONG + 10, BLOCK_SIZE));
    }
  }

  /** A borrower gives up on a lender that stays silent. */
  @Test
  void everyChunkOfALentPromptIsAnnouncedEvenIfNoneOfItCrosses() {
    List<BlockRun> runs = new ArrayList<>();
    lender.engine.submit(new Job.Prefill(generation(prompt(1, 4 * WINDOW), 2), _ -> {}, runs::add));

    for (int chunk = 0; chunk < 4 * WINDOW / CHUNK; chunk++) {
      runs.clear();
      lender.engine.work();
      assertThat(runs).as("chunk %d", chunk).isNotEmpty();
    }
  }

  @Test
  void aDrainMovesOnlyTheWindow() {
    Generation first = generation(prompt(1, 3 * WINDOW), 30);
    List<GenerationEvent> events = new ArrayList<>();
    Ticket leaving = lender.engine.submit(new Job.Generate(first, events::add));
    IntStream.range(0, 20).forEach(_ -> lender.engine.work());
    leaving.requestYield(Duration.ofHours(1));
    lender.engine.work();
    List<Token> answer = new ArrayList<>(Jobs.tokens(events));
    Generation rest = first.resume(new AttemptId("moved", 1), text(first, answer, 0));

    answer.addAll(node.pullFrom(lender, rest, new RetryContext(false, first.attempt())));

    assertThat(answer).isEqualTo(reference(first));
    assertThat(node.received[windowed]).isEqualTo(WINDOW_BLOCKS + 1);
    assertThat(node.engine.stats().promptTokensComputed()).isZero();
  }

  @Test
  void aPoolOfOneWindowServesAnyLength() {
    Generation generation = generation(prompt(1, WINDOW + 200), 10);

    assertThat(node(WINDOW_BLOCKS + 1).run(generation)).isEqualTo(reference(generation));
  }

  @Test
  void theNextTurnHitsEvenAfterALongPromptHasPassedThrough() {
    Generation first = generation(prompt(1, 3 * WINDOW), 9);
    Generation next = generation(text(first, node.run(first), 20), 5);
    node.run(generation(prompt(2, 8 * WINDOW), 1));

    assertThat(computedFor(next)).isEqualTo(1 + 20);
  }

  @Test
  void theNextTurnReceivesOnlyWhatIsNew() {
    Generation first = generation(prompt(1, 3 * WINDOW), 9);
    Generation next = generation(text(first, node.run(first), 19), 5);

    assertThat(node.pullFrom(lender, next, RetryContext.NONE)).isEqualTo(reference(next));
    assertThat(node.received).containsOnly(20 / BLOCK_SIZE);
  }

  @Test
  void aPromptThatBranchesOffHitsOnlyWhereTheWindowIsStillCached() {
    node.run(generation(prompt(1, 8 * WINDOW), 1));

    assertThat(computedFor(generation(prompt(1, 6 * WINDOW + 3), 5))).isEqualTo(3);
    assertThat(computedFor(generation(prompt(1, 2 * WINDOW + 3), 5))).isEqualTo(2 * WINDOW + 3);
  }

  private long computedFor(Generation generation) {
    long before = node.engine.stats().promptTokensComputed();
    assertThat(node.run(generation)).isEqualTo(reference(generation));
    return node.engine.stats().promptTokensComputed() - before;
  }

  private HashingNode node(int windowedBlocks) {
    KvGroup window = group(WINDOW, windowedBlocks);
    return new HashingNode(withFull ? List.of(full(), window) : List.of(window), CHUNK, MAX_LENGTH);
  }

  private static KvGroup full() {
    return group(null, MAX_LENGTH / BLOCK_SIZE);
  }

  private static List<Token> reference(Generation generation) {
    return new HashingNode(List.of(full()), MAX_LENGTH, MAX_LENGTH).run(generation);
  }

  /** The prompt, its answer, and so many more tokens. */
  private static int[] text(Generation generation, List<Token> answer, int more) {
    IntStream said = answer.stream().mapToInt(Token::id);
    return IntStream.concat(
            IntStream.concat(IntStream.of(generation.tokens()), said), IntStream.range(0, more))
        .toArray();
  }
}
