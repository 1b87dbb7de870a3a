package dev.baton.router.request;

import java.util.List;
import java.util.Map;

/** What the model is to continue, in the form that the client gave it. */
public sealed interface Prompt {
  /**
   * A conversation.
   *
   * @param variables for the chat template, which win over those that {@code reasoning} implies
   * @param continues whether the answer goes on from the last message, and is no new one
   */
  record Chat(
      List<Message> messages,
      Map<String, Object> variables,
      Reasoning reasoning,
      boolean continues,
      boolean addSpecialTokens)
      implements Prompt {}

  record Text(String text, boolean addSpecialTokens) implements Prompt {}

  record Tokens(int[] ids) implements Prompt {}
}
