package dev.baton.handoff;

import static dev.baton.handoff.Pair.generation;
import static dev.baton.handoff.Pair.prompt;
import static dev.baton.handoff.Pair.reference;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.handoff.Pair.Answer;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.PromptLogprobs;
import dev.baton.protocol.GenerationEvent.Started;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.protocol.Logprobs;
import dev.baton.protocol.Peer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A text's scores as a prompt are those that generating it reported. */
class PromptLogprobsTest {
  private static final int[] FIRST = {11};

  /** They fill the context. */
  private static final List<Token> GENERATED =
      reference(generation(FIRST, 1000)).stream().map(Token.class::cast).toList();

  @AutoClose private final Pair pair = new Pair();

  @ParameterizedTest
  @CsvSource({"1,0", "1,1", "2,0", "16,0", "16,1", "17,3", "50,0", "50,1", "50,9", "128,0"})
  void entryIScoresTokenIColdOrCachedAndLocalOrRemote(int length, int newTokens) {
    for (Peer prefill : Arrays.asList(Pair.PREFILL, Pair.PREFILL, null, null)) {
      Answer answer = pair.submit(new DecodeOrder("d", scoring(length, newTokens), prefill));
      pair.settle();
      assertScored(answer, length, newTokens);
      pair.assertClean();
    }
  }

  @Test
  void aPreemptedPromptScoresEachTokenOnce() {
    pair.submit(new DecodeOrder("d", generation(prompt(2, 14), 16), null));
    Answer answer = pair.submit(new DecodeOrder("d", scoring(110, 1), null));
    pair.settle();
    assertScored(answer, 110, 1);
    assertThat(pair.decode.engine.stats().promptTokensComputed())
        .as("some were recomputed")
        .isGreaterThan(14 + 110);
  }

  @Test
  void scoringAloneMovesNoKv() {
    pair.run(scoring(50, 0));
    assertThat(pair.transfer.bytes).isZero();
  }

  private static void assertScored(Answer answer, int length, int newTokens) {
    List<GenerationEvent> events =
        answer.events.stream().filter(e -> !(e instanceof GenerationEvent.Transferred)).toList();
    assertThat(events.getFirst()).isEqualTo(new Started(0));
    List<Logprobs> entries = new ArrayList<>();
    for (GenerationEvent event : events.subList(1, events.size() - newTokens)) {
      PromptLogprobs scores = (PromptLogprobs) event;
      assertThat(scores.position()).isEqualTo(1 + entries.size());
      entries.addAll(scores.entries());
    }
    answer.tokens().forEach(token -> entries.add(((Token) token).logprobs()));
    assertThat(entries)
        .isEqualTo(GENERATED.stream().limit(length - 1L + newTokens).map(Token::logprobs).toList());
    assertThat(events).filteredOn(GenerationEvent::isLast).containsExactly(events.getLast());
    assertThat(answer.closed).isTrue();
  }

  private static Generation scoring(int length, int newTokens) {
    IntStream text = IntStream.concat(Arrays.stream(FIRST), GENERATED.stream().mapToInt(Token::id));
    return generation(text.limit(length).toArray(), 1).scoringPrompt(3, newTokens);
  }
}
