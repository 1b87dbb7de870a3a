package dev.baton.router.request;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Brings the equivalent ways of writing a conversation to the one that chat templates expect. */
final class ChatMessages {
  private static final List<String> OPTIONAL_TEXTS = List.of("name", "tool_call_id");

  private ChatMessages() {}

  static Prompt.Chat read(Field body) {
    Field messages = body.required("messages");
    List<Map<String, Object>> read = messages.items().stream().map(ChatMessages::message).toList();
    if (read.isEmpty()) {
      throw messages.invalid("must hold at least one message");
    }
    Map<String, Object> variables = new LinkedHashMap<>();
    variables.put("add_generation_prompt", body.flag("add_generation_prompt", true));
    body.optional("enable_thinking").ifPresent(on -> variables.put("enable_thinking", on.bool()));
    body.optional("chat_template_kwargs").ifPresent(given -> variables.putAll(variables(given)));
    List<Map<String, Object>> tools = StructureFields.shown(body);
    if (!tools.isEmpty()) {
      variables.put("tools", tools);
    }
    return new Prompt.Chat(read, variables, body.flag("add_special_tokens", false));
  }

  private static Map<String, Object> variables(Field given) {
    if (given.optional("messages").isPresent()) {
      throw given.invalid("may not set 'messages'");
    }
    return given.members();
  }

  private static Map<String, Object> message(Field field) {
    String role = role(field.required("role"));
    Map<String, Object> message = new LinkedHashMap<>();
    message.put("role", role);
    message.put(
        "content",
        role.equals("assistant") || role.equals("tool")
            ? field.optional("content").map(ChatMessages::content).orElse("")
            : content(field.required("content")));
    for (String name : OPTIONAL_TEXTS) {
      field.optional(name).ifPresent(value -> message.put(name, value.text()));
    }
    field
        .optional("reasoning_content")
        .or(() -> field.optional("reasoning"))
        .ifPresent(value -> message.put("reasoning_content", value.text()));
    List<Field> calls = field.optional("tool_calls").map(Field::items).orElse(List.of());
    if (!calls.isEmpty()) {
      message.put("tool_calls", calls.stream().map(ChatMessages::toolCall).toList());
    }
    return message;
  }

  private static String role(Field role) {
    return switch (role.text()) {
      case "developer" -> "system";
      case "system", "user", "assistant", "tool" -> role.text();
      default -> throw role.mismatch("system, developer, user, assistant or tool");
    };
  }

  private static String content(Field content) {
    if (content.json().isString()) {
      return content.text();
    }
    if (!content.json().isArray()) {
      throw content.mismatch("a string or an array of text parts");
    }
    return content.items().stream().map(ChatMessages::part).collect(Collectors.joining("\n"));
  }

  /** LangChain lets a part be a bare string, and vLLM takes the Responses API's names too. */
  private static String part(Field part) {
    if (part.json().isString()) {
      return part.text();
    }
    Field type = part.required("type");
    return switch (type.text()) {
      case "text", "input_text", "output_text" -> part.required("text").text();
      case "refusal" -> part.required("refusal").text();
      default -> throw type.unsupported("only text parts can be read, not images, audio or files");
    };
  }

  /** The API carries a call's arguments as a string of JSON; templates expect the object. */
  private static Map<String, Object> toolCall(Field call) {
    Field given = call.required("function");
    Map<String, Object> function = new LinkedHashMap<>();
    function.put("name", given.required("name").text());
    function.put(
        "arguments",
        given
            .optional("arguments")
            .map(f -> f.json().isString() ? f.embeddedObject() : f.plain())
            .orElse(Map.of()));
    Map<String, Object> read = call.members();
    read.put("function", function);
    return read;
  }
}
