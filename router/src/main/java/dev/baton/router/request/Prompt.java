package dev.baton.router.request;

import java.util.List;
import java.util.Map;

/** What the model is to continue, in the form that the client gave it. */
public sealed interface Prompt {
  /** Messages and variables, as a chat template takes them. */
  record Chat(
      List<Map<String, Object>> messages, Map<String, Object> variables, boolean addSpecialTokens)
      implements Prompt {}

  record Text(String text, boolean addSpecialTokens) implements Prompt {}

  record Tokens(int[] ids) implements Prompt {}
}
