package dev.baton.bench.engine;

import dev.baton.model.ModelFolder;
import dev.baton.text.ChatTemplate;
import dev.baton.text.Tokenizer;
import java.util.List;
import java.util.Map;

/** Puts a user's question to a model. */
final class Questions {
  private Questions() {}

  /** In the model's chat template, if it has one. */
  static int[] encode(ModelFolder model, String question) {
    String text =
        ChatTemplate.of(model)
            .map(template ->
                template.render(
                    List.of(Map.of("role", "user", "content", question)),
                    Map.of("add_generation_prompt", true)))
            .orElse(question);
    try (Tokenizer tokenizer = Tokenizer.open(model)) {
      return tokenizer.encode(text, false);
    }
  }
}
