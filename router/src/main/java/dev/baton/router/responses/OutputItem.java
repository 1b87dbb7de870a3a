package dev.baton.router.responses;

import dev.baton.router.answer.PartialJson;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** One item of a response while it is being written. */
final class OutputItem {
  private final ItemKind kind;
  private final ObjectNode json = JsonNodeFactory.instance.objectNode();
  private final StringBuilder written = new StringBuilder();
  private final ArrayNode logprobs = json.arrayNode();

  OutputItem(ItemKind kind, Ids.Place place) {
    this.kind = kind;
    json.put("type", kind.type).put("id", Ids.item(kind.idPrefix, place));
    json.put("status", "in_progress");
    switch (kind) {
      case MESSAGE -> json.put("role", "assistant").putArray("content");
      case REASONING, SUMMARY -> json.putArray("summary");
      case FUNCTION_CALL, CUSTOM_CALL -> json.put(kind.textField, "");
    }
    if (kind == ItemKind.REASONING) {
      json.putArray("content");
    }
  }

  static OutputItem call(ResponseTools.Target target, String callId, Ids.Place place) {
    OutputItem item =
        new OutputItem(target.isCustom() ? ItemKind.CUSTOM_CALL : ItemKind.FUNCTION_CALL, place);
    item.json.put("call_id", callId).put("name", target.name());
    if (target.namespace() != null) {
      item.json.put("namespace", target.namespace());
    }
    return item;
  }

  ItemKind kind() {
    return kind;
  }

  String id() {
    return json.get("id").stringValue();
  }

  /** Empty until it is finished. */
  ObjectNode json() {
    return json;
  }

  ArrayNode logprobs() {
    return logprobs;
  }

  void append(String text) {
    written.append(text);
  }

  /** Returns its text. */
  String finish(boolean cut, boolean encodesThoughts) {
    String text = kind == ItemKind.CUSTOM_CALL ? customInput() : written.toString();
    boolean broken = kind.isCall() && !PartialJson.isWhole(written.toString());
    json.put("status", cut || broken ? "incomplete" : "completed");
    ObjectNode part = part(text);
    if (part == null) {
      json.put(kind.textField, text);
    } else {
      json.withArrayProperty(kind == ItemKind.SUMMARY ? "summary" : "content").add(part);
    }
    if (encodesThoughts && kind.isThought()) {
      json.put("encrypted_content", OpaqueThought.write(text));
    }
    return text;
  }

  /** Null for a call, which has no parts. */
  @Nullable ObjectNode part(String text) {
    return switch (kind) {
      case MESSAGE -> outputText(text, logprobs);
      case REASONING -> json.objectNode().put("type", "reasoning_text").put("text", text);
      case SUMMARY -> json.objectNode().put("type", "summary_text").put("text", text);
      case FUNCTION_CALL, CUSTOM_CALL -> null;
    };
  }

  static ObjectNode outputText(String text, ArrayNode logprobs) {
    ObjectNode part = logprobs.objectNode().put("type", "output_text").put("text", text);
    return part.set("annotations", part.arrayNode()).set("logprobs", logprobs);
  }

  private String customInput() {
    String arguments = PartialJson.object(written + "\""); // the quote ends a string that was cut
    return JsonMapper.shared().readTree(arguments).path(ResponseTools.INPUT).asString("");
  }
}
