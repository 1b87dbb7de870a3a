package dev.baton.router.request;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One turn of a conversation, whichever API it came by.
 *
 * @param callId the call that a tool's result answers
 */
public record Message(
    Role role,
    String content,
    @Nullable String name,
    @Nullable String callId,
    @Nullable String reasoning,
    List<ToolCall> calls) {

  public enum Role {
    SYSTEM,
    USER,
    ASSISTANT,
    TOOL
  }

  /**
   * A call in an earlier answer.
   *
   * @param arguments an object as a map, or the client's own text if that holds none
   */
  public record ToolCall(@Nullable String id, String name, Object arguments) {
    private Map<String, Object> forTemplate() {
      Map<String, Object> function = new LinkedHashMap<>();
      function.put("name", name);
      function.put("arguments", arguments);
      Map<String, Object> call = new LinkedHashMap<>();
      putIfGiven(call, "id", id);
      call.put("type", "function");
      call.put("function", function);
      return call;
    }
  }

  public static Message of(Role role, String content) {
    return new Message(role, content, null, null, null, List.of());
  }

  public static Message result(String callId, String content) {
    return new Message(Role.TOOL, content, null, callId, null, List.of());
  }

  public Message followedBy(String text) {
    return new Message(role, content + text, name, callId, reasoning, calls);
  }

  /** In the names that chat templates expect. */
  public Map<String, Object> forTemplate() {
    Map<String, Object> message = new LinkedHashMap<>();
    message.put("role", role.name().toLowerCase(Locale.ROOT));
    message.put("content", content);
    putIfGiven(message, "name", name);
    putIfGiven(message, "tool_call_id", callId);
    putIfGiven(message, "reasoning_content", reasoning);
    if (!calls.isEmpty()) {
      message.put("tool_calls", calls.stream().map(ToolCall::forTemplate).toList());
    }
    return message;
  }

  private static void putIfGiven(Map<String, Object> map, String key, @Nullable String value) {
    if (value != null) {
      map.put(key, value);
    }
  }
}
