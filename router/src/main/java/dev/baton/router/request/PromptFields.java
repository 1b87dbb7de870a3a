package dev.baton.router.request;

import dev.baton.router.error.ApiException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The fields of a request that make its prompt. */
final class PromptFields {
  private PromptFields() {}

  static Prompt.Chat chat(ChatRequest chat) {
    Field body = chat.body();
    Map<String, Object> variables = new LinkedHashMap<>();
    variables.put("add_generation_prompt", opensAnswer(chat));
    body.optional("chat_template_kwargs").ifPresent(given -> variables.putAll(variables(given)));
    List<Tool> tools = chat.toolUse().offered();
    if (!tools.isEmpty()) {
      variables.put("tools", tools.stream().map(Tool::definition).toList());
    }
    return new Prompt.Chat(
        chat.messages(),
        variables,
        Reasoning.read(body),
        chat.continues(),
        body.flag("add_special_tokens", false));
  }

  static Prompt.Text text(Field prompt, Field body) {
    return new Prompt.Text(prompt.text(), body.flag("add_special_tokens", true));
  }

  static Prompt textOrTokens(Field prompt, Field body, int vocabularySize) {
    if (prompt.json().isString()) {
      return text(prompt, body);
    }
    if (prompt.json().isArray()) {
      return new Prompt.Tokens(prompt.tokenIds(vocabularySize));
    }
    throw prompt.mismatch("a string or an array of token ids");
  }

  private static boolean opensAnswer(ChatRequest chat) {
    boolean opens = chat.body().flag("add_generation_prompt", !chat.continues());
    if (chat.continues() && opens) {
      throw ApiException.invalid(
          "add_generation_prompt", "cannot be true when the final message is continued");
    }
    if (chat.continues() && !chat.messages().getLast().calls().isEmpty()) {
      throw ApiException.invalid(chat.param(), "ends in tool calls, which cannot be continued");
    }
    return opens;
  }

  private static Map<String, Object> variables(Field given) {
    for (String name : List.of("messages", "continue_final_message")) {
      if (given.optional(name).isPresent()) {
        throw given.invalid("may not set '%s', which is a field of its own".formatted(name));
      }
    }
    return given.members();
  }
}
