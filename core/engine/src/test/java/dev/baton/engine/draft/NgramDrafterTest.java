package dev.baton.engine.draft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Sampling;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NgramDrafterTest {
  @ParameterizedTest(name = "{3}")
  @CsvSource({
    "abcdefg-abcd, 7, efg, a longer match earns more guesses",
    "abcdefg-abcd, 2, ef, no more than were wished for",
    "abcX-bcY-abc, 1, X, the longest match wins",
    "abX-abY+ab, 7, Y, of equal matches the latest wins",
    "ababababab, 7, abababa, a short loop goes on repeating",
    "abc-c, 7, '', one token is no match",
    "a, 7, '', a text of one token has no past"
  })
  void guesses(String text, int count, String expected, String behaviour) {
    int[] tokens = Arrays.copyOf(text.chars().toArray(), text.length() + count);
    DraftRequest request =
        new DraftRequest(
            tokens, text.length(), count, new int[0], Sampling.GREEDY, new DraftProgress());

    int guessed = new NgramDrafter().draft(List.of(request))[0];

    assertThat(new String(tokens, 0, text.length() + guessed))
        .as(behaviour)
        .isEqualTo(text + expected);
  }
}
