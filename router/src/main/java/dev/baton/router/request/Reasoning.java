package dev.baton.router.request;

import dev.baton.text.ChatTemplate;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * What a request says of the model's thinking, in the spelling of OpenAI, vLLM, SGLang, OpenRouter,
 * Anthropic or Qwen. Null leaves a matter to the model's template.
 *
 * @param effort a level above {@code none}, and only if thinking is enabled
 * @param budget how many tokens a thought may have
 * @param shown whether the client gets the thought
 */
public record Reasoning(
    @Nullable Boolean enabled, @Nullable String effort, @Nullable Integer budget, boolean shown) {

  private static final String NO_EFFORT = "none";

  /** What clients of vLLM and llama.cpp send for "no budget". */
  private static final int UNLIMITED = -1;

  private static final Field ABSENT = new Field("", JsonNodeFactory.instance.objectNode());

  /** Of several spellings the one nearest to the template wins, and a switch wins over a level. */
  static Reasoning read(Field body) {
    Field variables = body.optional("chat_template_kwargs").orElse(ABSENT);
    Field reasoning = body.optional("reasoning").orElse(ABSENT);
    Optional<Field> bareSwitch = body.optional("thinking").filter(f -> f.json().isBoolean());
    Field thinking = body.optional("thinking").filter(_ -> bareSwitch.isEmpty()).orElse(ABSENT);
    Optional<String> effort =
        body.optional("reasoning_effort")
            .or(() -> reasoning.optional("effort"))
            .or(() -> thinking.optional("effort"))
            .or(() -> body.optional("output_config").flatMap(config -> config.optional("effort")))
            .map(Reasoning::effort);
    Function<String, Optional<Field>> variable =
        name -> variables.optional(name).filter(f -> f.json().isBoolean());
    Optional<Boolean> enabled =
        variable
            .apply("enable_thinking")
            .or(() -> variable.apply("thinking"))
            .or(() -> body.optional("enable_thinking"))
            .or(() -> bareSwitch)
            .or(() -> reasoning.optional("enabled"))
            .map(Field::bool)
            .or(() -> thinking.optional("type").map(Reasoning::isEnabling))
            .or(() -> effort.map(level -> !level.equals(NO_EFFORT)))
            .or(() -> reasoning.optional("max_tokens").map(f -> tokens(f) != 0));
    Optional<Integer> budget =
        body.optional("thinking_token_budget")
            .or(() -> body.optional("thinking_budget"))
            .or(() -> reasoning.optional("max_tokens"))
            .or(() -> thinking.optional("budget_tokens"))
            .map(Reasoning::tokens)
            .filter(tokens -> tokens != UNLIMITED);
    return new Reasoning(
        enabled.orElse(null),
        effort.filter(level -> enabled.orElse(true) && !level.equals(NO_EFFORT)).orElse(null),
        budget.orElse(null),
        body.flag("include_reasoning", true)
            && !reasoning.flag("exclude", false)
            && !"omitted".equals(thinking.textOrNull("display")));
  }

  /** The budget. Some templates have no switch, so "off" also ends a thought at once. */
  public @Nullable Integer maxTokens() {
    return Boolean.FALSE.equals(enabled) ? Integer.valueOf(0) : budget;
  }

  private static String effort(Field level) {
    if (!ChatTemplate.EFFORTS.contains(level.text())) {
      throw level.mismatch("one of " + String.join(", ", ChatTemplate.EFFORTS));
    }
    return level.text();
  }

  private static boolean isEnabling(Field type) {
    return switch (type.text()) {
      case "enabled", "adaptive", "between_tools" -> true;
      case "disabled" -> false;
      default -> throw type.mismatch("enabled, adaptive or disabled");
    };
  }

  private static int tokens(Field budget) {
    return budget.integer(UNLIMITED, Integer.MAX_VALUE);
  }
}
