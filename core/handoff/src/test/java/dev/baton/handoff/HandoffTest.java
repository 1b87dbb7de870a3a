package dev.baton.handoff;

import static dev.baton.handoff.Pair.generation;
import static dev.baton.handoff.Pair.prompt;
import static dev.baton.handoff.Pair.reference;
import static dev.baton.handoff.TestNode.BLOCK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.handoff.Pair.Answer;
import dev.baton.protocol.FinishReason;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hand-offs in which nothing goes wrong. */
class HandoffTest {
  @AutoClose private final Pair pair = new Pair();

  @ParameterizedTest
  @ValueSource(ints = {1, BLOCK - 1, BLOCK, BLOCK + 1, 2 * BLOCK, 5 * BLOCK + 3})
  void onlyMissingBlocksMoveWhateverEachSideHasCached(int length) {
    int[] prompt = prompt(length, length);
    Generation generation = generation(prompt, BLOCK + 2);
    List<GenerationEvent> reference = reference(generation);
    int[] coldHalfAndFull = {0, length / 2, length};
    for (int onPrefill : coldHalfAndFull) {
      for (int onDecode : coldHalfAndFull) {
        try (Pair fresh = new Pair()) {
          warm(fresh.prefill, prompt, onPrefill);
          warm(fresh.decode, prompt, onDecode);

          Answer answer = fresh.run(generation);

          assertThat(answer.tokens()).isEqualTo(reference);
          int hit = Math.min(onPrefill, length - 1) / BLOCK * BLOCK;
          assertThat(answer.events.getFirst()).isEqualTo(new GenerationEvent.Started(hit));
          int missing = Math.ceilDiv(length, BLOCK) - onDecode / BLOCK;
          assertThat(fresh.transfer.bytes)
              .isEqualTo(missing * fresh.decode.engine.layout().blockBytes());
          assertThat(answer.events.get(1))
              .isInstanceOfSatisfying(
                  GenerationEvent.Transferred.class,
                  report -> assertThat(report.bytes()).isEqualTo(fresh.transfer.bytes));
          assertThat(fresh.decode.engine.stats().promptTokensComputed()).isEqualTo(onDecode);
          fresh.assertClean();
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void theShortestAnswersEndAsOnOneNode(int maxTokens) {
    Generation generation = generation(prompt(1, 40), maxTokens);

    Answer answer = pair.run(generation);

    assertThat(answer.tokens()).hasSize(maxTokens).isEqualTo(reference(generation));
    assertThat(answer.closed).isTrue();
    pair.assertClean();
  }

  @Test
  void aStopTokenFromThePrefillNodeEndsTheAnswer() {
    int[] prompt = prompt(1, 40);
    int first = ((GenerationEvent.Token) reference(generation(prompt, 1)).getFirst()).id();

    Answer answer = pair.run(generation(prompt, 9, first));

    assertThat(answer.tokens()).hasSize(1).isEqualTo(reference(generation(prompt, 9, first)));
    assertThat(((GenerationEvent.Token) answer.events.getLast()).finish())
        .isEqualTo(FinishReason.STOP);
    pair.assertClean();
  }

  @Test
  void blocksAreReadWhileLaterChunksAreStillToBeComputed() {
    pair.submit(generation(prompt(1, 100), 2));
    while (pair.transfer.readsInFlight() == 0) {
      assertThat(pair.step()).isTrue();
    }

    assertThat(pair.prefill.engine.stats().promptTokensComputed()).isLessThan(50);
  }

  @Test
  void moreRequestsThanThePoolsHoldAllEnd() {
    List<Generation> generations =
        IntStream.range(0, 12).mapToObj(i -> generation(prompt(i % 5, 20 + 5 * i), 40)).toList();
    List<Answer> answers = generations.stream().map(pair::submit).toList();
    pair.settle();

    assertThat(answers.stream().map(Answer::tokens))
        .containsExactlyElementsOf(generations.stream().map(Pair::reference).toList());
    pair.assertClean();
  }

  private static void warm(TestNode node, int[] prompt, int length) {
    if (length > 0) {
      Pair.runLocally(node, generation(Arrays.copyOf(prompt, length), 1));
    }
  }
}
