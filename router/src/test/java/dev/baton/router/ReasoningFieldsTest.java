package dev.baton.router;

import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Generation;
import dev.baton.protocol.ThinkingBudget;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ReasoningFieldsTest {
  private static final String THOUGHT = "<think>Hmm</think>ok";

  @RegisterExtension static final Rig rig = Rig.SHARED;

  @BeforeEach
  void think() {
    rig.script(says(rig.spell(THOUGHT)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'reasoning_effort':'none'",
        "'reasoning':{'effort':'none'}",
        "'reasoning':{'enabled':false,'effort':'high'}",
        "'thinking':{'type':'disabled'}",
        "'thinking':false",
        "'enable_thinking':false",
        "'chat_template_kwargs':{'thinking':false}",
        "'chat_template_kwargs':{'enable_thinking':false},'reasoning_effort':'high'"
      })
  void eachSpellingOfOffReachesTheTemplate(String off) {
    assertThat(rig.promptOf(rig.chat("," + off))).endsWith("assistant\n<think></think>");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'reasoning_effort':'minimal'",
        "'reasoning_effort':'max','thinking_token_budget':-1",
        "'reasoning':{'effort':'high','summary':'auto'}",
        "'thinking':{'type':'adaptive'},'output_config':{'effort':'low'}",
        "'chat_template_kwargs':{'enable_thinking':true},'reasoning_effort':'none'"
      })
  void otherLevelsLetTheModelThinkWithoutLimit(String on) {
    Generation order = rig.orderOf(rig.chat("," + on));

    assertThat(rig.text(order.tokens())).endsWith("assistant\n");
    assertThat(order.sampling().adjustments().thinkingBudget()).isNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'thinking_token_budget':9",
        "'thinking_budget':9",
        "'reasoning':{'max_tokens':9}",
        "'thinking':{'type':'enabled','budget_tokens':9}"
      })
  void aBudgetReachesTheNodeWithTheMarksOfAThought(String field) {
    ThinkingBudget budget = budgetOf(rig.chat("," + field));

    assertThat(budget.maxTokens()).isEqualTo(9);
    assertThat(budget.startsOpen()).isFalse();
    assertThat(List.of(budget.opening(), budget.closing()))
        .map(ids -> rig.text(ids.stream().mapToInt(Integer::intValue).toArray()))
        .containsExactly("<think>", "</think>");
  }

  @Test
  void aThoughtThatTheClientsOwnTextOpensGoesOnWithinTheBudget() {
    rig.script(says(rig.spell(" far</think>ok")));
    Reply chat =
        rig.post(
            "/v1/chat/completions",
            "{'messages':[{'role':'user','content':'Hi'},{'role':'assistant','content':'<think>So'}],"
                + "'continue_final_message':true,'thinking_token_budget':9}");

    assertThat(budgetOf(chat).startsOpen()).isTrue();
    assertThat(chat.json().at("/choices/0/message/reasoning").stringValue()).isEqualTo(" far");
    assertThat(List.of("<think>So", "<think>So</think>"))
        .map(prompt -> "{'prompt':'%s','thinking_token_budget':9}".formatted(prompt))
        .map(body -> budgetOf(rig.post("/v1/completions", body)).startsOpen())
        .containsExactly(true, false);
  }

  @Test
  void aThoughtsTokensAreCounted() {
    rig.script(
        says(
            IntStream.concat(
                    IntStream.of(rig.tokenize("<think>")),
                    IntStream.concat(
                        IntStream.of(rig.spell("Hmm")).limit(3),
                        IntStream.of(rig.tokenize("</think>ok<|im_end|>"))))
                .toArray()));

    assertThat(rig.chat("").json().at("/usage/completion_tokens_details/reasoning_tokens").asInt())
        .isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"'include_reasoning':false", "'reasoning':{'exclude':true},'stream':true"})
  void aHiddenThoughtLeavesNoTextIdOrScore(String field) {
    Reply reply = rig.chat(",'logprobs':true,'return_token_ids':true," + field);
    List<JsonNode> choices = reply.parts().stream().map(part -> part.at("/choices/0")).toList();

    assertThat(reply.text()).isEqualTo("ok");
    assertThat(choices).noneMatch(choice -> choice.findValue("reasoning") != null);
    assertThat(choices)
        .flatMap(choice -> choice.findValuesAsString("token"))
        .contains("o")
        .doesNotContain("H", "m");
    assertThat(rig.text(reply.tokenIds())).contains("ok").doesNotContain("m</");
  }

  private static ThinkingBudget budgetOf(Reply reply) {
    return rig.orderOf(reply).sampling().adjustments().thinkingBudget();
  }
}
