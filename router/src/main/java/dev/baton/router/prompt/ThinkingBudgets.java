package dev.baton.router.prompt;

import dev.baton.protocol.ThinkingBudget;
import dev.baton.router.request.Reasoning;
import dev.baton.text.reply.ReasoningFormat;
import dev.baton.text.reply.Thinking;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Spells a limit on thinking in the model's tokens. Each method gives null for no limit. */
final class ThinkingBudgets {
  /** Both are empty for a model that does not think. */
  private final List<Integer> opening;

  private final List<Integer> closing;

  ThinkingBudgets(Optional<ReasoningFormat> format, PromptEncoder encoder) {
    opening = format.map(ReasoningFormat::opening).map(encoder::mark).orElse(List.of());
    closing = format.map(ReasoningFormat::closing).map(encoder::mark).orElse(List.of());
  }

  @Nullable ThinkingBudget ofChat(Reasoning reasoning, Thinking start) {
    Integer tokens = reasoning.maxTokens();
    return tokens == null || start == Thinking.NONE
        ? null
        : new ThinkingBudget(tokens, opening, closing, start != Thinking.POSSIBLE);
  }

  /** A text completion's prompt may leave a thought open. */
  @Nullable ThinkingBudget ofText(Reasoning reasoning, int[] prompt) {
    Integer tokens = reasoning.budget();
    if (tokens == null || closing.isEmpty()) {
      return null;
    }
    List<Integer> ids = Arrays.stream(prompt).boxed().toList();
    boolean open =
        Collections.lastIndexOfSubList(ids, opening) > Collections.lastIndexOfSubList(ids, closing);
    return new ThinkingBudget(tokens, opening, closing, open);
  }
}
