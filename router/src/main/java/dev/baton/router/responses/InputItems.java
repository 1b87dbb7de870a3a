package dev.baton.router.responses;

import static java.util.stream.Collectors.joining;

import dev.baton.router.request.ChatFields;
import dev.baton.router.request.Field;
import dev.baton.router.request.Message;
import dev.baton.router.request.Turns;
import java.util.List;
import java.util.Map;

/** Reads a conversation that is written as items. */
final class InputItems {
  private InputItems() {}

  static List<Message> read(Field body, List<Field> items) {
    Turns turns = new Turns();
    body.optional("instructions")
        .map(Field::text)
        .filter(text -> !text.isEmpty())
        .ifPresent(text -> turns.text(Message.Role.SYSTEM, text));
    items.forEach(item -> add(turns, item));
    return turns.messages();
  }

  /** A message and a reference may both leave it out. */
  static String typeOf(Field item) {
    boolean isReference = item.json().has("id") && !item.json().has("role");
    return item.optional("type")
        .map(Field::text)
        .orElse(isReference ? "item_reference" : "message");
  }

  private static void add(Turns turns, Field item) {
    switch (typeOf(item)) {
      case "message" -> {
        Message.Role role = ChatFields.speaker(item.required("role"));
        turns.begin(role);
        turns.text(role, ChatFields.content(item.required("content")));
      }
      case "reasoning" -> turns.thought(thought(item));
      case "function_call" -> turns.call(call(item, ChatFields.arguments(item)));
      case "custom_tool_call" ->
          turns.call(call(item, Map.of(ResponseTools.INPUT, item.required("input").text())));
      case "function_call_output", "custom_tool_call_output" ->
          turns.result(
              item.required("call_id").text(), ChatFields.content(item.required("output")));
      default ->
          throw item.required("type")
              .unsupported("send messages, reasoning, and function or custom calls and outputs");
    }
  }

  private static Message.ToolCall call(Field item, Object arguments) {
    return new Message.ToolCall(
        item.required("call_id").text(), ResponseTools.functionName(item), arguments);
  }

  /** Each client sends back another of the three places that can hold it. */
  private static String thought(Field item) {
    String content = texts(item.list("content"));
    return !content.isEmpty()
        ? content
        : item.optional("encrypted_content")
            .flatMap(OpaqueThought::read)
            .orElseGet(() -> texts(item.list("summary")));
  }

  private static String texts(List<Field> parts) {
    return parts.stream().map(part -> part.required("text").text()).collect(joining("\n"));
  }
}
