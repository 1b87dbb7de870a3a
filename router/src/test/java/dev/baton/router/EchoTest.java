package dev.baton.router;

import static dev.baton.router.Scripts.failure;
import static dev.baton.router.Scripts.resumes;
import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Failure;
import dev.baton.protocol.GenerationEvent;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class EchoTest {
  private static final String COMPLETIONS = "/v1/completions";
  private static final String SCORED =
      ",'echo':true,'logprobs':1,'return_tokens_as_token_ids':true";

  @RegisterExtension static final Rig rig = Rig.SHARED;

  private final int[] answer = rig.spell("ok");

  @BeforeEach
  void answerEverything() {
    rig.script(says(answer));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void inABatchEachListStartsWithNullAndEntryIScoresTokenI(int maxTokens) {
    List<List<Integer>> prompts =
        List.of(IntStream.range(10, 160).boxed().toList(), List.of(9), List.of(7, 6, 5));
    JsonNode reply =
        rig.post(
                COMPLETIONS,
                "{'prompt':%s,'n':2,'max_tokens':%d%s}".formatted(prompts, maxTokens, SCORED))
            .json();
    for (int index = 0; index < 6; index++) {
      List<Integer> prompt = prompts.get(index / 2);
      JsonNode choice = reply.get("choices").get(index);
      JsonNode logprobs = choice.get("logprobs");
      assertThat(choice.get("finish_reason").stringValue()).isEqualTo("length");
      assertThat(logprobs).hasSize(4).allMatch(list -> list.size() == prompt.size() + maxTokens);
      assertThat(logprobs.at("/token_logprobs/0").isNull()).isTrue();
      assertThat(logprobs.at("/top_logprobs/0").isNull()).isTrue();
      for (int i = 1; i < prompt.size(); i++) {
        assertThat(logprobs.at("/tokens/" + i).stringValue())
            .isEqualTo("token_id:" + prompt.get(i));
        assertThat(logprobs.at("/token_logprobs/" + i).doubleValue()).isEqualTo(-prompt.get(i));
      }
    }
    assertThat(reply.at("/usage/completion_tokens").intValue()).isEqualTo(6 * maxTokens);
    assertThat(rig.takeOrders())
        .filteredOn(order -> order.generation().promptLogprobs() != null)
        .as("each prompt is scored once")
        .hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ",'stream':true", ",'logprobs':0", ",'logprobs':0,'stream':true"})
  void thePromptComesBackAsItWasSentAndStopsNothing(String fields) {
    String body = "{'prompt':'né. 🙂<|im_end|>','echo':true,'stop':'.'" + fields;
    assertThat(rig.post(COMPLETIONS, body + "}").text()).isEqualTo("né. 🙂<|im_end|>ok");
    assertThat(rig.post(COMPLETIONS, body + ",'max_tokens':0}").text())
        .isEqualTo("né. 🙂<|im_end|>");
  }

  @Test
  void offsetsCountCharactersThroughThePromptAndTheAnswer() {
    String body =
        "{'prompt':%s,'max_tokens':2%s}".formatted(Arrays.toString(rig.spell("aéb")), SCORED);
    Reply reply = rig.post(COMPLETIONS, body);
    int end = reply.text().length();
    assertThat(reply.text()).matches("aéb<.*>ok");
    assertThat(reply.json().at("/choices/0/logprobs/text_offset"))
        .extracting(JsonNode::intValue)
        .containsExactly(0, 1, 2, 2, 3, end - 2, end - 1);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4})
  void theScoresAreTheSameWhereverAnAttemptBreaks(int events) {
    String body = "{'prompt':" + IntStream.range(10, 110).boxed().toList() + SCORED + "}";
    JsonNode whole = rig.post(COMPLETIONS, body).json().get("choices");
    rig.script(
        order -> says(answer).apply(order).take(events).concatWith(failure(Failure.NODE)),
        resumes(answer));
    assertThat(rig.post(COMPLETIONS, body).json().get("choices")).isEqualTo(whole);
  }

  @Test
  void aNodeThatLeavesScoresOutHasFailed() {
    rig.script(
        o -> says(answer).apply(o).filter(e -> !(e instanceof GenerationEvent.PromptLogprobs)));
    assertThat(rig.complete(SCORED).error(503, null)).contains("log-probabilities");
  }

  @Test
  void aPromptThatIsOnlyScoredMayFillTheContext() {
    rig.decodes.getFirst().contextLimit = 3;
    rig.get("/admin/cluster");
    assertThat(rig.complete(SCORED + ",'max_tokens':0").finishReason()).isEqualTo("length");
    rig.complete(SCORED + ",'max_tokens':1").error(400, "prompt");
    rig.post(COMPLETIONS, "{'prompt':[5,6,7,8],'max_tokens':0,'echo':true}").error(400, "prompt");
  }

  @Test
  void moreEchoThanTheRouterHoldsIsRefusedBeforeAnyWork() {
    String body =
        "{'prompt':" + Collections.nCopies(1251, 5) + ",'n':2,'stream':true" + SCORED + "}";
    assertThat(rig.post(COMPLETIONS, body).error(400, "echo")).contains("5000");
    assertThat(rig.takeOrders()).isEmpty();
  }
}
