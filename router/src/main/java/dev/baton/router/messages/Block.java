package dev.baton.router.messages;

import dev.baton.router.answer.PartialJson;
import dev.baton.router.answer.Segmenter.Segment;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/**
 * How one content block of an answer is written.
 *
 * @param callIds what the id of a call starts with
 */
record Block(Segment segment, String callIds) {
  /** Clients drop a thought that has none. Baton reads a thought back whatever its signature. */
  static final String SIGNATURE = "baton";

  ObjectNode empty() {
    return json("", "");
  }

  ObjectNode whole(String text) {
    return json(text, SIGNATURE);
  }

  ObjectNode delta(String text) {
    return switch (segment) {
      case Segment.Text _ -> typed("text_delta").put("text", text);
      case Segment.Thought _ -> typed("thinking_delta").put("thinking", text);
      case Segment.Call _ -> typed("input_json_delta").put("partial_json", text);
    };
  }

  private ObjectNode json(String text, String signature) {
    return switch (segment) {
      case Segment.Text _ -> typed("text").put("text", text);
      case Segment.Thought _ -> typed("thinking").put("thinking", text).put("signature", signature);
      case Segment.Call(int index, String name) ->
          typed("tool_use")
              .put("id", callIds + index)
              .put("name", name)
              .putRawValue("input", new RawValue(PartialJson.object(text)));
    };
  }

  static ObjectNode typed(String type) {
    return JsonNodeFactory.instance.objectNode().put("type", type);
  }
}
