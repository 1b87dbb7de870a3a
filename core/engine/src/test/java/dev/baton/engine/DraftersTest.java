package dev.baton.engine;

import static dev.baton.engine.DraftingNode.BLOCK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.engine.stage.Split;
import dev.baton.protocol.Adjustments;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.protocol.Sampling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each real drafter on a real model. Wrong state in a drafter changes no answer, so these tests
 * also compare its guesses with those that it makes on a node that computes everything itself.
 */
@ParameterizedClass
@ValueSource(strings = {"ngram", "small", "eagle3"})
@Tag("slow")
class DraftersTest {
  private static final int BLOCKS = 32;

  private static final List<Sampling> SAMPLINGS =
      List.of(
          Sampling.GREEDY,
          new Sampling(0.7f, 20, 0.9f, 5, 1),
          new Sampling(
              1, 0, 1, 6, 0, new Adjustments(0.1f, 0.05f, 1.05f, Map.of(7, 3f), 0.05f, 0)));

  @AutoClose private final DraftingNode plain = new DraftingNode("", BLOCKS);
  @AutoClose private final DraftingNode node;
  @AutoClose private final DraftingNode lender;
  @AutoClose private final DraftingNode alone;
  private final String drafter;

  DraftersTest(String drafter) {
    this.drafter = drafter;
    node = new DraftingNode(drafter, BLOCKS);
    lender = new DraftingNode(drafter, BLOCKS);
    alone = new DraftingNode(drafter, BLOCKS);
  }

  @Test
  void answersAndLogprobsEqualThoseWithoutADrafterThroughBatchesAndPreemptions() {
    List<Generation> generations =
        IntStream.range(0, 9)
            .mapToObj(i -> generation(prompt(i, 1 + 9 * i), SAMPLINGS.get(i % 3)))
            .toList();
    try (DraftingNode crowded = new DraftingNode(drafter, 14)) {
      List<List<GenerationEvent>> answers =
          generations.stream().map(one -> Jobs.submit(crowded.engine, one)).toList();
      Jobs.drain(crowded.engine);

      assertThat(answers.stream().map(Jobs::tokens))
          .isEqualTo(generations.stream().map(plain::run).toList());
      EngineStats stats = crowded.engine.stats();
      assertThat(stats.drafts().accepted()).isBetween(10L, stats.drafts().drafted() - 10);
      assertThat(stats.promptTokensComputed())
          .as("recomputed")
          .isGreaterThan(plain.engine.stats().promptTokensComputed());
      assertThat(stats.blocks().held()).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, BLOCK - 1, BLOCK, BLOCK + 1, 4 * BLOCK + 5})
  void itsStateCrossesWithTheKvAndNoPromptIsRecomputed(int length) {
    Generation generation = generation(prompt(1, length), SAMPLINGS.get(length % 2));

    assertThat(node.pullFrom(lender, generation, RetryContext.NONE))
        .isEqualTo(plain.run(generation));

    assertGuessesAsAlone(generation);
    assertThat(node.engine.stats().promptTokensComputed()).isZero();
    assertThat(lender.drafts).isEmpty();
  }

  @Test
  void aCachedPrefixServesAPromptThatGoesOnWithAnotherToken() {
    int[] first = prompt(1, 2 * BLOCK + 3);
    int[] second = Arrays.copyOf(first, 2 * BLOCK + 1);
    second[2 * BLOCK]++;
    node.run(generation(first, Sampling.GREEDY));
    node.drafts.clear();
    Generation generation = generation(second, Sampling.GREEDY);

    assertThat(node.run(generation)).isEqualTo(plain.run(generation));

    assertGuessesAsAlone(generation);
    assertThat(node.engine.stats().promptTokensComputed()).isEqualTo(first.length + 1);
  }

  @Test
  void blocksThatWereWrittenWhileGuessingServeTheNextTurn() {
    Generation first = generation(prompt(1, 5), SAMPLINGS.get(1));
    Generation next = generation(textAfter(first, node.run(first)), Sampling.GREEDY);
    node.drafts.clear();

    assertThat(node.run(next)).isEqualTo(plain.run(next));

    assertGuessesAsAlone(next);
    assertThat(node.engine.stats().promptTokensComputed()).isLessThanOrEqualTo(5 + BLOCK);
  }

  @Test
  void aSequenceThatMovesInMidAnswerTakesItsStateAlong() {
    Generation generation = generation(prompt(1, 20), Sampling.GREEDY);
    List<GenerationEvent> events = new ArrayList<>();
    Ticket leaving = lender.engine.submit(new Job.Generate(generation, events::add));
    IntStream.range(0, 6).forEach(_ -> lender.engine.work());
    leaving.requestYield(Duration.ofHours(1));
    lender.engine.work();
    List<Token> answer = new ArrayList<>(Jobs.tokens(events));
    Generation rest = generation.resume(new AttemptId("moved", 1), textAfter(generation, answer));

    answer.addAll(node.pullFrom(lender, rest, new RetryContext(false, generation.attempt())));

    assertThat(answer).isEqualTo(plain.run(generation));
    assertGuessesAsAlone(rest);
  }

  @Test
  void aScoredPromptIsFollowedLikeAnyOther() {
    Generation generation = generation(prompt(1, 40), Sampling.GREEDY);

    assertThat(node.run(generation.scoringPrompt(2, generation.maxTokens())))
        .isEqualTo(plain.run(generation));

    assertGuessesAsAlone(generation);
  }

  @Test
  void stagesChangeNeitherItsGuessesNorTheAnswer() {
    Generation generation = generation(prompt(1, 30), Sampling.GREEDY);
    try (DraftingNode staged = new DraftingNode(drafter, BLOCKS, Split.parse("0,1,2", ""))) {
      assertThat(staged.run(generation)).isEqualTo(alone.run(generation));
      assertThat(staged.drafts).isNotEmpty().isEqualTo(alone.drafts);
    }
  }

  private void assertGuessesAsAlone(Generation generation) {
    alone.run(generation);
    assertThat(node.drafts).isNotEmpty().isEqualTo(alone.drafts);
  }

  /** Of a few ids, so that it repeats itself. */
  private static int[] prompt(int seed, int length) {
    return new Random(seed).ints(length, 40, 46).toArray();
  }

  private static int[] textAfter(Generation generation, List<Token> answer) {
    return IntStream.concat(Arrays.stream(generation.tokens()), answer.stream().mapToInt(Token::id))
        .toArray();
  }

  private static Generation generation(int[] prompt, Sampling sampling) {
    AttemptId attempt = new AttemptId("test-" + Arrays.hashCode(prompt), 0);
    return new Generation(attempt, prompt, 80, new int[0], sampling, 2);
  }
}
