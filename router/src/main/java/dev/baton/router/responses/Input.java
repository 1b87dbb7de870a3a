package dev.baton.router.responses;

import dev.baton.router.error.ApiException;
import dev.baton.router.intake.Lane;
import dev.baton.router.request.Field;
import dev.baton.router.request.Limits;
import java.util.ArrayList;
import java.util.List;
import org.springframework.http.HttpStatus;
import tools.jackson.databind.node.JsonNodeFactory;

/** A request's whole conversation: the items that it sent, and the stored ones that it named. */
record Input(List<Item> sources) {
  /** A body that is at the limits on both its bytes and its values weighs about this much. */
  private static final long MAX_WEIGHT_PER_BYTE = 3;

  private sealed interface Item {
    record Sent(Field field) implements Item {}

    record Stored(String param, Json json) implements Item {}
  }

  static Input gather(Field body, History history) {
    List<Item> items = new ArrayList<>();
    body.optional("previous_response_id")
        .ifPresent(
            id -> history.through(id).forEach(item -> items.add(new Item.Stored(id.path(), item))));
    for (Field item : body.optional("input").map(Input::sent).orElse(List.of())) {
      items.add(
          InputItems.typeOf(item).equals("item_reference")
              ? new Item.Stored(item.path(), history.item(item.required("id")))
              : new Item.Sent(item));
    }
    return new Input(items);
  }

  private static List<Field> sent(Field input) {
    if (input.json().isArray()) {
      return input.items();
    }
    if (!input.json().isString()) {
      throw input.mismatch("a string or an array of items");
    }
    var message = JsonNodeFactory.instance.objectNode().put("role", "user");
    return List.of(new Field(input.path(), message.put("content", input.text())));
  }

  /** Stored items count as if the body held them, towards its limit and its lane. */
  void requireRoom(int bodyBytes, Limits limits, Lane lane) {
    long bytes = bodyBytes;
    long weight = bodyBytes;
    for (Item item : sources) {
      if (item instanceof Item.Stored(_, Json json)) {
        bytes += json.size();
        weight += json.weight();
      }
    }
    if (bytes > limits.maxBodyBytes() || weight > MAX_WEIGHT_PER_BYTE * limits.maxBodyBytes()) {
      String message =
          "With the stored items that it names, the body is larger than the limit of %d MiB."
              .formatted(limits.maxBodyMib());
      throw new ApiException(HttpStatus.CONTENT_TOO_LARGE, "body_too_large", "input", message);
    }
    lane.requireFit(weight);
  }

  List<Field> items() {
    return sources.stream()
        .map(item ->
            switch (item) {
              case Item.Sent(Field field) -> field;
              case Item.Stored(String param, Json json) -> new Field(param, json.parse());
            })
        .toList();
  }

  List<Json> serialized() {
    return sources.stream()
        .map(item ->
            switch (item) {
              case Item.Sent(Field field) -> new Json(field.json());
              case Item.Stored(_, Json json) -> json;
            })
        .toList();
  }
}
