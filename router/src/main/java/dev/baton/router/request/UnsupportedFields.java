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
          rule("verbosity", "\"medium\""),
          rule("moderation"),
          rule("logits_processors", "[]"),
          rule("length_penalty", "1"),
          rule("typical_p", "1"),
          rule("use_beam_search", "false"),
          rule("bad_words", "[]"),
          rule("allowed_token_ids"),
          rule("prompt_embeds"),
          rule("return_token_strs", "false"),
          rule("return_prompt_text", "false"),
          rule("return_weight_versions", "false"),
          rule("logprob_token_ids", "[]"),
          rule("repetition_detection"),
          rule("watermarking", "false"),
          rule("vllm_xargs", "{}"),
          rule("kv_transfer_params", "{}"),
          rule("guided_whitespace_pattern"),
          rule("chat_template"),
          rule("documents", "[]"),
          rule("guided_grammar"),
          rule("structural_tag"),
          rule("grammar", "\"\""),
          rule("ebnf"),
          rule("lora_path", "\"\""),
          rule("stop_regex", "[]"),
          rule("input_ids"),
          rule("extra_key", "\"\""),
          rule("session_params"),
          rule("custom_logit_processor"),
          rule("custom_params", "{}"),
          rule("watermark"),
          rule("task"),
          rule("separate_reasoning", "true"),
          rule("return_prompt_token_ids", "false"),
          rule("return_hidden_states", "false"),
          rule("return_routed_experts", "false"),
          rule("max_new_tokens"),
          rule("n_predict", "-1"),
          rule("mirostat", "0"),
          rule("dry_multiplier", "0"),
          rule("xtc_probability", "0"),
          rule("dynatemp_range", "0"),
          rule("top_n_sigma", "-1"),
          rule("top_a", "0"),
          rule("repeat_penalty", "1"));

  private static final List<Rule> STRUCTURED_OUTPUTS =
      List.of(
          rule("grammar"),
          rule("structural_tag"),
          rule("whitespace_pattern"),
          rule("disable_any_whitespace", "false"),
          rule("disable_additional_properties", "false"));

  private UnsupportedFields() {}

  static void refuse(Field body) {
    refuse(body, RULES);
  }

  static void refuseInTokenize(Field body) {
    refuse(body);
    refuse(body, List.of(rule("truncate_prompt_tokens")));
  }

  static void refuseInStructuredOutputs(Field outputs) {
    refuse(outputs, STRUCTURED_OUTPUTS);
  }

  private static void refuse(Field holder, List<Rule> rules) {
    for (Rule rule : rules) {
      holder.optional(rule.name()).ifPresent(field -> check(field, rule.neutral()));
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
