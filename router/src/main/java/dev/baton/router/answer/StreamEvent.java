package dev.baton.router.answer;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A server-sent event, whose data is one line. */
public record StreamEvent(@Nullable String name, String data) {
  /** Ends a stream of chat or text completions. */
  public static final StreamEvent DONE = new StreamEvent(null, "[DONE]");

  public static StreamEvent unnamed(JsonNode data) {
    return new StreamEvent(null, JsonMapper.shared().writeValueAsString(data));
  }

  /** Named after its data's {@code type}, as the Responses and Messages APIs have it. */
  public static StreamEvent typed(JsonNode data) {
    return new StreamEvent(
        data.required("type").stringValue(), JsonMapper.shared().writeValueAsString(data));
  }

  public String text() {
    return name == null ? "data: " + data + "\n\n" : "event: " + name + "\ndata: " + data + "\n\n";
  }
}
