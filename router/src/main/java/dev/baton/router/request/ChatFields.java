package dev.baton.router.request;

import dev.baton.protocol.Generation;
import dev.baton.router.error.ApiException;
import dev.baton.router.request.Message.Role;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the body of a chat completion, in each of the equivalent ways that clients write one. */
public final class ChatFields {
  private ChatFields() {}

  static ChatRequest read(Field body) {
    if (body.flag("echo", false)) {
      throw body.required("echo").unsupported("only /v1/completions can repeat its prompt");
    }
    Field messages = body.required("messages");
    if (messages.items().isEmpty()) {
      throw messages.invalid("must hold at least one message");
    }
    return new ChatRequest(
        Endpoint.CHAT,
        body,
        "messages",
        messages.items().stream().map(ChatFields::message).toList(),
        StructureFields.toolUse(body),
        StructureFields.response(body),
        topLogprobs(body),
        continues(body, messages.items().getLast()));
  }

  /** DeepSeek's and Mistral's APIs mark the message itself. */
  private static boolean continues(Field body, Field last) {
    return body.flag("continue_final_message", last.flag("prefix", false));
  }

  private static @Nullable Integer topLogprobs(Field body) {
    int alternatives = body.optional("top_logprobs").map(ChatFields::alternatives).orElse(0);
    if (body.flag("logprobs", false)) {
      return alternatives;
    }
    if (alternatives > 0) {
      throw ApiException.invalid("top_logprobs", "needs 'logprobs' to be true");
    }
    return null;
  }

  public static int alternatives(Field count) {
    return count.integer(0, Generation.MAX_TOP_LOGPROBS);
  }

  private static Message message(Field field) {
    Role role = role(field.required("role"));
    String content =
        role == Role.ASSISTANT || role == Role.TOOL
            ? field.optional("content").map(ChatFields::content).orElse("")
            : content(field.required("content"));
    Optional<Field> reasoning =
        field.optional("reasoning_content").or(() -> field.optional("reasoning"));
    return new Message(
        role,
        content,
        field.textOrNull("name"),
        field.textOrNull("tool_call_id"),
        reasoning.map(Field::text).orElse(null),
        field.list("tool_calls").stream().map(ChatFields::toolCall).toList());
  }

  /** A role in an API that carries tools' results apart from its messages. */
  public static Role speaker(Field role) {
    if (!List.of("system", "developer", "user", "assistant").contains(role.text())) {
      throw role.mismatch("system, developer, user or assistant");
    }
    return role(role);
  }

  private static Role role(Field role) {
    return switch (role.text()) {
      case "system", "developer" -> Role.SYSTEM;
      case "user" -> Role.USER;
      case "assistant" -> Role.ASSISTANT;
      case "tool" -> Role.TOOL;
      default -> throw role.mismatch("system, developer, user, assistant or tool");
    };
  }

  /** A string, or parts of text that are joined by line breaks. */
  public static String content(Field content) {
    if (content.json().isString()) {
      return content.text();
    }
    if (!content.json().isArray()) {
      throw content.mismatch("a string or an array of text parts");
    }
    return content.items().stream().map(ChatFields::part).collect(Collectors.joining("\n"));
  }

  /** LangChain lets a part be a bare string, and vLLM takes the Responses API's names too. */
  public static String part(Field part) {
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

  private static Message.ToolCall toolCall(Field call) {
    Field function = call.required("function");
    return new Message.ToolCall(
        call.textOrNull("id"), function.required("name").text(), arguments(function));
  }

  /** The API carries a call's arguments as a string of JSON; templates expect the object. */
  public static Object arguments(Field call) {
    return call.optional("arguments")
        .map(f -> f.json().isString() ? f.embeddedObject() : f.plain())
        .orElse(Map.of());
  }
}
