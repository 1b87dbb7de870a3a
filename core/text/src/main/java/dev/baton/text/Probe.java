package dev.baton.text;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Finds out what a template can do by rendering small conversations with it. */
record Probe(Function<Conversation, PromptText> template) {
  static final Map<String, String> QUESTION = Map.of("role", "user", "content", "Hi");

  /** The prompt, or an empty text if the template refuses. */
  String render(List<? extends Map<?, ?>> messages, Map<String, ?> variables) {
    Map<String, Object> all = new HashMap<>(variables);
    all.put("add_generation_prompt", true);
    try {
      return template.apply(new Conversation(messages, all)).text();
    } catch (TemplateException _) {
      return "";
    }
  }
}
