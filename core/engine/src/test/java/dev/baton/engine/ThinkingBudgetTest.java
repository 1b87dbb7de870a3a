package dev.baton.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Adjustments;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Failure;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.protocol.Sampling;
import dev.baton.protocol.ThinkingBudget;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThinkingBudgetTest {
  private static final int[] PROMPT = {1, 2, 3};
  private static final List<Integer> OPENING = List.of(10, 11);
  private static final List<Integer> CLOSING = List.of(20, 21, 22);

  private final Engine engine = Jobs.engine(new LateBackend(16), () -> Instant.EPOCH);

  @ParameterizedTest
  @CsvSource({
    "true, 0, '', 20",
    "true, 2, 5, ",
    "true, 2, 5 5, 20",
    "true, 2, 5 5 20 21, 22",
    "true, 2, 5 20, 21",
    "true, 2, 5 5 20 5, 20",
    "true, 5, 20 21 22 5 5 5, ",
    "false, 1, 5 11 5 5, ",
    "false, 1, 5 10 11, ",
    "false, 1, 5 10 11 5, 20",
    "true, 1, 5 20 21 22 10 11 5, 20"
  })
  void aClosingTokenIsDueOnlyInAThoughtThatHasUsedItsBudget(
      boolean open, int budget, String answer, Integer due) {
    int[] tokens =
        Arrays.stream(("10 " + answer).strip().split(" ", -1))
            .mapToInt(Integer::parseInt)
            .toArray();
    ThoughtTracker tracker =
        new ThoughtTracker(new ThinkingBudget(budget, OPENING, CLOSING, open), 1);

    assertThat(tracker.due(tokens, tokens.length))
        .isEqualTo(due == null ? OptionalInt.empty() : OptionalInt.of(due));
  }

  @Test
  void anAnswerClosesItsThoughtAndGoesOnUnchangedFromAnyOfItsTokens() {
    Generation first = generation(new ThinkingBudget(4, OPENING, CLOSING, true));
    List<Integer> whole = answer(first);

    assertThat(whole).startsWith(answer(generation(null)).subList(0, 4).toArray(Integer[]::new));
    assertThat(whole.subList(4, 7)).isEqualTo(CLOSING);
    assertThat(whole.subList(7, 12)).doesNotContainAnyElementsOf(CLOSING);
    for (int made = 1; made < whole.size(); made++) {
      int[] soFar =
          IntStream.concat(Arrays.stream(PROMPT), whole.stream().limit(made).mapToInt(id -> id))
              .toArray();
      assertThat(answer(first.resume(first.attempt(), soFar)))
          .isEqualTo(whole.subList(made, whole.size()));
    }
  }

  @Test
  void aClosingTokenThatTheModelLacksIsRefused() {
    ThinkingBudget budget =
        new ThinkingBudget(4, OPENING, List.of(HashingBackend.VOCABULARY), true);

    assertThat(Jobs.submit(engine, generation(budget)))
        .singleElement()
        .hasFieldOrPropertyWithValue("cause", Failure.INVALID);
  }

  private List<Integer> answer(Generation generation) {
    List<GenerationEvent> events = Jobs.submit(engine, generation);
    Jobs.drain(engine);
    return Jobs.tokens(events).stream().map(Token::id).toList();
  }

  private static Generation generation(ThinkingBudget budget) {
    Sampling sampling = new Sampling(1, 0, 1, 1, 0, Adjustments.NONE.withThinkingBudget(budget));
    return new Generation(new AttemptId("test", 0), PROMPT, 12, new int[0], sampling, null);
  }
}
