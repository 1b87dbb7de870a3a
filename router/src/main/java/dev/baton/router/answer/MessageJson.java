package dev.baton.router.answer;

import dev.baton.text.reply.Delta;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A chat choice's deltas as OpenAI's message, whole or as the delta of a chunk. */
final class MessageJson {
  private MessageJson() {}

  /** Its content is null if it has calls and no text. Call ids start with {@code idPrefix}. */
  static ObjectNode whole(List<Delta> deltas, String idPrefix) {
    ObjectNode parts = parts(deltas, idPrefix);
    parts.path("tool_calls").forEach(call -> call.asObject().remove("index"));
    ObjectNode message = parts.objectNode().put("role", "assistant");
    message.put("content", parts.has("tool_calls") ? null : "").putNull("refusal");
    return message.setAll(parts);
  }

  static ObjectNode parts(List<Delta> deltas, String idPrefix) {
    StringBuilder content = new StringBuilder();
    StringBuilder reasoning = new StringBuilder();
    Map<Integer, String> names = new HashMap<>();
    Map<Integer, StringBuilder> arguments = new TreeMap<>();
    for (Delta delta : deltas) {
      switch (delta) {
        case Delta.Content(String text) -> content.append(text);
        case Delta.Reasoning(String text) -> reasoning.append(text);
        case Delta.Call(int index, String name) -> {
          names.put(index, name);
          arguments.put(index, new StringBuilder());
        }
        case Delta.Arguments(int index, String text) ->
            arguments.computeIfAbsent(index, _ -> new StringBuilder()).append(text);
      }
    }
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    if (!content.isEmpty()) {
      json.put("content", content.toString());
    }
    if (!reasoning.isEmpty()) {
      // Clients of vLLM read the one, and those of SGLang and DeepSeek the other.
      json.put("reasoning", reasoning.toString()).put("reasoning_content", reasoning.toString());
    }
    arguments.forEach((index, text) -> {
      ObjectNode call = json.withArrayProperty("tool_calls").addObject().put("index", index);
      if (names.containsKey(index)) {
        call.put("id", idPrefix + index).put("type", "function");
        call.putObject("function").put("name", names.get(index));
      }
      call.withObjectProperty("function").put("arguments", text.toString());
    });
    return json;
  }
}
