package dev.baton.router.responses;

import dev.baton.router.answer.StreamEvent;
import dev.baton.router.error.ApiException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Numbers and writes the events of one response. For an unstreamed one it does nothing. */
final class ResponseEvents {
  private final boolean streams;
  private final List<StreamEvent> unsent = new ArrayList<>();
  private int sequenceNumber;
  private int outputIndex;

  ResponseEvents(boolean streams) {
    this.streams = streams;
  }

  List<StreamEvent> take() {
    List<StreamEvent> taken = List.copyOf(unsent);
    unsent.clear();
    return taken;
  }

  /** Such as {@code created} or {@code completed}. */
  void status(String status, ObjectNode response) {
    send("response." + status, event -> event.set("response", response));
  }

  /** OpenAI describes the error's members at the top, and its clients read them under a key. */
  void error(ApiException error) {
    ObjectNode details = error.body().get("error").asObject();
    send("error", event -> event.setAll(details).put("type", "error").set("error", details));
  }

  void added(OutputItem item) {
    sendItem("response.output_item.added", item);
    sendPart("added", item, "");
  }

  void delta(OutputItem item, String text, ArrayNode logprobs) {
    sendText(item.kind().deltaEvent, item, "delta", text, logprobs);
  }

  void done(OutputItem item, String text) {
    sendText(item.kind().doneEvent, item, item.kind().textField, text, item.logprobs());
    sendPart("done", item, text);
    sendItem("response.output_item.done", item);
    outputIndex++;
  }

  private void sendItem(String type, OutputItem item) {
    send(type, event -> event.put("output_index", outputIndex).set("item", item.json()));
  }

  private void sendPart(String stage, OutputItem item, String text) {
    ObjectNode part = item.part(text);
    if (part != null) {
      String parts = item.kind() == ItemKind.SUMMARY ? "reasoning_summary_part" : "content_part";
      send("response." + parts + "." + stage, event -> place(event, item).set("part", part));
    }
  }

  private void sendText(String type, OutputItem item, String key, String text, ArrayNode logprobs) {
    send(
        type,
        event -> {
          place(event, item).put(key, text);
          if (item.kind() == ItemKind.MESSAGE) {
            event.set("logprobs", logprobs);
          } else if (type.equals(ItemKind.FUNCTION_CALL.doneEvent)) {
            event.set("name", item.json().get("name"));
          }
        });
  }

  private ObjectNode place(ObjectNode event, OutputItem item) {
    event.put("item_id", item.id()).put("output_index", outputIndex);
    if (item.kind().isCall()) {
      return event;
    }
    return event.put(item.kind() == ItemKind.SUMMARY ? "summary_index" : "content_index", 0);
  }

  private void send(String type, Consumer<ObjectNode> fill) {
    if (streams) {
      ObjectNode event = JsonNodeFactory.instance.objectNode().put("type", type);
      fill.accept(event.put("sequence_number", sequenceNumber++));
      unsent.add(StreamEvent.typed(event));
    }
  }
}
