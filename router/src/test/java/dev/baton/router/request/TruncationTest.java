package dev.baton.router.request;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TruncationTest {
  private static final int[] PROMPT = {1, 10, 11, 12, 13, 2};

  @Test
  void theTokenizersOwnTokensStayAndTakeUpPlaces() {
    assertThat(new Truncation(4, true).apply(PROMPT, 99, 1, 1)).containsExactly(1, 12, 13, 2);
    assertThat(new Truncation(4, false).apply(PROMPT, 99, 1, 1)).containsExactly(1, 10, 11, 2);
  }

  @Test
  void theyGoIfNothingElseWouldStay() {
    assertThat(new Truncation(2, true).apply(PROMPT, 99, 1, 1)).containsExactly(13, 2);
  }
}
