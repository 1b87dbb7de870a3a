package dev.baton.engine;

import static dev.baton.engine.HashingBackend.group;
import static dev.baton.engine.Jobs.drain;
import static dev.baton.engine.Jobs.generation;
import static dev.baton.engine.Jobs.prompt;
import static dev.baton.engine.Jobs.reference;
import static dev.baton.engine.Jobs.submit;
import static dev.baton.engine.Jobs.tokens;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.engine.backend.KvGroup;
import dev.baton.engine.draft.Speculation;
import dev.baton.model.Vocabulary;
import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.BlockHash;
import dev.baton.protocol.Drafts;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Token;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The engine's side of speculation, over a model whose tokens are a hash of the KV that it reads.
 */
class SpeculationTest {
  private static final int BLOCKS = 256;
  private static final int MAX_LENGTH = BLOCKS * HashingBackend.BLOCK_SIZE;

  private final Seer seer = new Seer(1);
  private final HashingBackend backend = new HashingBackend(BLOCKS);
  private final Engine engine = engine(backend, 0.2);

  @Test
  void rightGuessesAreVerifiedTogetherAndSavePasses() {
    Generation generation = shown(generation(prompt(1, 5), 100));

    assertThat(run(generation)).isEqualTo(reference(generation, MAX_LENGTH));

    assertThat(backend.passes).hasSizeLessThan(17).contains(Collections.nCopies(8, 1));
    int saved = 100 - backend.passes.size();
    assertThat(engine.stats().drafts()).isEqualTo(new Drafts(saved, saved));
  }

  @Test
  void hopelessDraftsShrinkToARareProbeAndGrowAgainWhenGuessesTurnRight() {
    seer.accuracy = 0;
    submit(engine, shown(generation(prompt(1, 5), 1000)));
    IntStream.range(0, 500).forEach(_ -> engine.work());
    assertThat(engine.stats().drafts().drafted()).isBetween(5L, 50L);
    assertThat(engine.stats().drafts().accepted()).isZero();

    seer.accuracy = 1;
    drain(engine);
    assertThat(engine.stats().drafts().accepted()).isGreaterThan(350);
  }

  @Test
  void draftsShrinkAsTheBatchGrowsDownToNone() {
    Speculation speculation = new Speculation(seer, 0.2, 0);

    assertThat(IntStream.of(1, 4, 8, 32).map(rows -> speculation.bestLength(0.8, rows)))
        .containsExactly(4, 2, 1, 0);
  }

  @Test
  void rejectedGuessesLeaveNothingInThePoolOrThePrefixCache() {
    seer.accuracy = 0.7;
    Generation generation = shown(generation(prompt(1, 5), 200));
    List<BlockHash> cached = new ArrayList<>();
    engine.watchCache("node", event -> cached.addAll(event.stored()));

    List<GenerationEvent> events = submit(engine, generation);
    while (engine.work()) {
      // The counts are those from before the pass's guesses, so its own tokens are not in them.
      int known = 5 + tokens(events).size();
      assertThat(engine.stats().blocks().held()).isLessThanOrEqualTo(Math.ceilDiv(known, 4));
    }

    int[] computed =
        IntStream.concat(
                Arrays.stream(generation.tokens()), tokens(events).stream().mapToInt(Token::id))
            .limit(204)
            .toArray();
    assertThat(cached).isEqualTo(BlockHash.chain(computed, HashingBackend.BLOCK_SIZE));
    assertThat(engine.stats().blocks()).isEqualTo(new BlockCounts(BLOCKS, BLOCKS - 51, 51, 0, 0));
    assertThat(engine.stats().drafts().accepted())
        .isBetween(50L, engine.stats().drafts().drafted() - 30);
  }

  @Test
  void aStopTokenAmongRightGuessesEndsTheAnswerThere() {
    Generation endless = shown(generation(prompt(1, 5), 40));
    int stop = reference(endless, MAX_LENGTH).get(19).id();
    Generation stopping =
        new Generation(
            endless.attempt(), endless.tokens(), 40, new int[] {stop}, endless.sampling(), null);

    assertThat(run(stopping)).hasSize(20).isEqualTo(reference(stopping, MAX_LENGTH));
  }

  static List<List<KvGroup>> smallPools() {
    return List.of(List.of(group(null, 24)), List.of(group(null, 24), group(6, 11)));
  }

  @ParameterizedTest
  @MethodSource("smallPools")
  void aCrowdThatIsPreemptedInASmallPoolAnswersAsWithoutGuesses(List<KvGroup> pools) {
    seer.accuracy = 0.8;
    Engine crowded = engine(new HashingBackend(pools), 0.01);
    List<Generation> generations =
        IntStream.range(0, 12)
            .mapToObj(i -> shown(generation(IntStream.range(i, 2 * i + 3).toArray(), 20 + 5 * i)))
            .toList();

    List<List<GenerationEvent>> answers =
        generations.stream().map(one -> submit(crowded, one)).toList();
    drain(crowded);

    assertThat(answers.stream().map(Jobs::tokens))
        .isEqualTo(generations.stream().map(one -> reference(one, MAX_LENGTH)).toList());
    assertThat(crowded.stats().promptTokensComputed()).as("recomputed").isGreaterThan(150);
    assertThat(crowded.stats().drafts().accepted()).isGreaterThan(100);
    assertThat(crowded.stats().blocks().held()).isZero();
  }

  private Generation shown(Generation generation) {
    seer.show(generation, reference(generation, MAX_LENGTH));
    return generation;
  }

  private List<Token> run(Generation generation) {
    List<GenerationEvent> events = submit(engine, generation);
    drain(engine);
    return tokens(events);
  }

  private Engine engine(HashingBackend model, double rowCost) {
    int capacity = model.layout().blocks() * HashingBackend.BLOCK_SIZE;
    EngineLimits limits =
        new EngineLimits(
            HashingBackend.VOCABULARY, 16, 8, capacity, 64, 10_000, Duration.ofHours(1));
    return new Engine(
        model,
        new Speculation(seer, rowCost, 0),
        Vocabulary.EMPTY,
        limits,
        Runnable::run,
        () -> Instant.EPOCH);
  }
}
