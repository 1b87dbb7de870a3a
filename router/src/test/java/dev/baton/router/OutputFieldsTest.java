package dev.baton.router;

import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** vLLM's fields that say what an answer shows. */
class OutputFieldsTest {
  @RegisterExtension static final Rig rig = Rig.SHARED;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void tokenIdsIncludeThoseThatShowNoText(boolean stream) {
    int[] answer = rig.spell("é!");
    rig.script(says(answer));
    String fields = ",'return_token_ids':true,'stream':" + stream;
    Reply chat = rig.chat(fields);
    int[] prompt = rig.orderOf(chat).tokens();
    Reply text = rig.complete(fields + ",'echo':true");

    assertThat(List.of(chat.tokenIds(), text.tokenIds())).containsOnly(answer);
    assertThat(
            chat.parts()
                .getFirst()
                .get("prompt_token_ids")
                .valueStream()
                .mapToInt(JsonNode::intValue)
                .toArray())
        .isEqualTo(prompt);
    assertThat(text.parts().getFirst().at("/choices/0/prompt_token_ids")).hasToString("[5,6,7]");
    assertThat(List.of(chat, text))
        .allSatisfy(reply -> assertThat(reply.http().body()).containsOnlyOnce("prompt_token_ids"));
    assertThat(text.text()).isEqualTo("é!");
  }

  @Test
  void aPromptsScoresAreKeyedByTokenId() {
    rig.script(says(rig.spell("ok")));
    JsonNode choices = rig.complete(",'prompt_logprobs':0,'n':2").json().get("choices");
    assertThat(rig.takeOrders())
        .map(order -> order.generation().promptLogprobs())
        .containsExactlyInAnyOrder(0, null);
    JsonNode chat = rig.chat(",'prompt_logprobs':2").json();

    assertThat(choices)
        .hasSize(2)
        .allSatisfy(choice -> {
          JsonNode scores = choice.get("prompt_logprobs");
          assertThat(scores).hasSize(3);
          assertThat(scores.get(0).isNull()).isTrue();
          assertThat(scores.at("/2/7/logprob").doubleValue()).isEqualTo(-7);
          assertThat(scores.at("/2/7/rank").intValue()).isEqualTo(7);
          assertThat(scores.at("/2/7/decoded_token").stringValue()).isEqualTo(rig.text(7));
        });
    assertThat(chat.get("prompt_logprobs")).hasSize(chat.at("/usage/prompt_tokens").intValue());
  }

  @Test
  void whatRepeatsAPromptIsLimited() {
    String body = "{'prompt':" + Collections.nCopies(50, 5) + ",'n':128,%s}";

    rig.post("/v1/completions", body.formatted("'prompt_logprobs':0"))
        .error(400, "prompt_logprobs");
    rig.post("/v1/completions", body.formatted("'return_token_ids':true"))
        .error(400, "return_token_ids");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          'skip_special_tokens':true                                    ; a12b
          'skip_special_tokens':false                                   ; a<|im_start|>12b
          'skip_special_tokens':false,'include_stop_str_in_output':true ; a<|im_start|>12b<|im_end|>
          'include_stop_str_in_output':true                             ; a12b
          'stop':'12'                                                   ; a
          'stop':'12','include_stop_str_in_output':true                 ; a12
          'stop':'12','no_stop_trim':true,'stream':true                 ; a12
          """)
  void specialTokensAndStopsAreShownIfAsked(String fields, String text) {
    rig.script(says(rig.tokenize("a<|im_start|>12b<|im_end|>")));

    assertThat(List.of(rig.chat("," + fields), rig.complete("," + fields)))
        .map(Reply::text)
        .containsOnly(text);
  }

  @Test
  void aChoiceNamesTheStopStringThatEndedIt() {
    rig.script(says(rig.spell("abc")));

    assertThat(rig.chat(",'stop':['x','bc']").json().at("/choices/0/stop_reason").stringValue())
        .isEqualTo("bc");
  }

  @Test
  void continuousUsageCountsEachChoiceAndThenAll() {
    rig.script(says(rig.spell("ab")));
    List<JsonNode> chunks =
        rig.complete(
                ",'n':2,'stream':true,'stream_options':{'include_usage':true,'continuous_usage_stats':true}")
            .parts();

    for (int choice : List.of(0, 1)) {
      assertThat(chunks)
          .filteredOn(chunk -> chunk.at("/choices/0/index").asInt(-1) == choice)
          .map(chunk -> chunk.at("/usage/total_tokens").intValue())
          .containsExactly(4, 5, 6);
    }
    assertThat(chunks.getLast().at("/usage/total_tokens").intValue()).isEqualTo(9);
  }
}
