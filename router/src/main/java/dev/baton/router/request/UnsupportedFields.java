package dev.baton.router.request;

import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Fields of the APIs of OpenAI, vLLM, SGLang and llama.cpp that would change the answer and that
 * Baton does not honour. Many clients always send them, so the values that change nothing are
 * accepted.
 */
final class UnsupportedFields {
  private record Rule(String name, List<JsonNode> neutral) {}

  private static final List<Rule> RULES =
      List.of(
          rule("suffix", "\"\""),
          rule("functions", "[]"),
          rule("function_call", "\"none\"", "\"auto\""),
          rule("modalities", "[\"text\"]"),
          rule("audio"),
          rule("web_search_options"),
          rule("reasoning_effort"),
          rule("thinking_token_budget"),
          rule("include_reasoning", "true"),
          rule("logits_processors", "[]"),
          rule("return_token_ids", "false"),
          rule("length_penalty", "1"),
          rule("typical_p", "1"),
          rule("use_beam_search", "false"),
          rule("bad_words", "[]"),
          rule("allowed_token_ids"),
          rule("prompt_logprobs"),
          rule("prompt_embeds"),
          rule("truncate_prompt_tokens"),
          rule("include_stop_str_in_output", "false"),
          rule("skip_special_tokens", "true"),
          rule("continue_final_message", "false"),
          rule("return_token_strs", "false"),
          rule("chat_template"),
          rule("documents", "[]"),
          rule("structured_outputs"),
          rule("guided_json"),
          rule("guided_regex"),
          rule("guided_choice"),
          rule("guided_grammar"),
          rule("structural_tag"),
          rule("grammar", "\"\""),
          rule("json_schema"),
          rule("regex"),
          rule("ebnf"),
          rule("lora_path", "\"\""),
          rule("stop_regex", "[]"),
          rule("no_stop_trim", "false"),
          rule("repeat_penalty", "1"));

  private UnsupportedFields() {}

  static void refuse(Field body) {
    for (Rule rule : RULES) {
      body.optional(rule.name()).ifPresent(field -> check(field, rule.neutral()));
    }
  }

  /** The best {@code n} of {@code n} are all of them. LangChain sends 1 whatever {@code n} is. */
  static void refuseRanking(Field body, int n) {
    body.optional("best_of")
        .filter(field -> field.integer(1, Integer.MAX_VALUE) > n)
        .ifPresent(field -> {
          throw field.unsupported("leave it out, or send no more than 'n'");
        });
  }

  private static void check(Field field, List<JsonNode> neutral) {
    if (neutral.stream().noneMatch(value -> same(value, field.json()))) {
      throw field.unsupported(
          neutral.isEmpty() ? "leave it out" : "leave it out, or send " + neutral.getFirst());
    }
  }

  private static boolean same(JsonNode neutral, JsonNode given) {
    return neutral.isNumber()
        ? given.doubleValueOpt().orElse(Double.NaN) == neutral.doubleValue()
        : neutral.equals(given);
  }

  private static Rule rule(String name, String... neutral) {
    return new Rule(name, Stream.of(neutral).map(JsonMapper.shared()::readTree).toList());
  }
}
