package dev.baton.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class GenerationTest {
  private static final AttemptId NEXT = new AttemptId("c", 1);
  private static final Sampling SAMPLING =
      new Sampling(
          1,
          0,
          1,
          7,
          0,
          new Adjustments(
              0.1f,
              -2,
              1.3f,
              Map.of(5, -0.7f),
              0.05f,
              4,
              new ThinkingBudget(8, List.of(4), List.of(6, 7), true)));
  private static final Generation FIRST =
      new Generation(new AttemptId("c", 0), new int[] {1, 2}, 9, new int[] {3}, SAMPLING, 2)
          .salted("sél")
          .scoringPrompt(1, 9);

  @Test
  void everyFieldSurvivesTheWire() {
    assertThat(Wire.JSON.readValue(Wire.JSON.writeValueAsString(FIRST), Generation.class))
        .usingRecursiveComparison()
        .isEqualTo(FIRST);
  }

  @Test
  void aResumedAnswerKeepsItsPromptsEndAndSaltAndScoresNoMore() {
    int[] soFar = {1, 2, 8};
    assertThat(FIRST.resume(NEXT, soFar).within(7))
        .usingRecursiveComparison()
        .isEqualTo(
            new Generation(NEXT, soFar, 4, new int[] {3}, SAMPLING, 2, 2, "sél", null, null));
    assertThat(FIRST.resume(NEXT, soFar).maxTokens()).isEqualTo(8);
    assertThat(FIRST.resume(NEXT, FIRST.tokens()).within(7).promptLogprobs()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /sampling/adjustments | presencePenalty   | 2.1
          /sampling/adjustments | frequencyPenalty  | "NaN"
          /sampling/adjustments | repetitionPenalty | 0
          /sampling/adjustments | repetitionPenalty | 1e99
          /sampling/adjustments | logitBias         | {"1": -101}
          /sampling/adjustments | logitBias         | {"-1": 1}
          /sampling/adjustments | minP              | 1.5
          /sampling/adjustments | minTokens         | -1
          /sampling             | adjustments       | null
          ''                    | promptLength      | 0
          ''                    | promptLength      | 3
          ''                    | cacheSalt         | ""
          ''                    | promptLogprobs    | 21
          """)
  void aBadValueIsRefusedByName(String parent, String field, String value) {
    JsonNode message = Wire.JSON.valueToTree(FIRST);
    ((ObjectNode) message.at(parent)).set(field, Wire.JSON.readTree(value));
    assertThatThrownBy(() -> Wire.JSON.readValue(message.toString(), Generation.class))
        .isInstanceOf(JacksonException.class)
        .hasMessageContaining(field);
  }

  @Test
  void theLargestMessageOfPromptScoresIsSmallAndSurvivesTheWire() {
    Logprobs.Alternative longest = new Logprobs.Alternative(999_999, -1.2345679e-10f);
    Logprobs entry = new Logprobs(-1, Collections.nCopies(Generation.MAX_TOP_LOGPROBS, longest));
    List<Logprobs> entries = Collections.nCopies(GenerationEvent.PromptLogprobs.MAX_ENTRIES, entry);
    GenerationEvent event = new GenerationEvent.PromptLogprobs(1, entries, FinishReason.LENGTH);
    String line = Wire.JSON.writeValueAsString(event);
    assertThat(line.length()).isLessThan(64 << 10);
    assertThat(Wire.JSON.readValue(line, GenerationEvent.class)).isEqualTo(event);
  }
}
