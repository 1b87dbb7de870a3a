package dev.baton.router.responses;

import dev.baton.router.error.ApiException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Lists the input of a stored response, a page at a time. */
public final class InputItemPages {
  private InputItemPages() {}

  /** The query may have {@code limit}, {@code order} and {@code after}. */
  public static ObjectNode page(History history, String id, Map<String, String> query) {
    List<Json> input = history.response(id).input();
    String limit = query.getOrDefault("limit", "20");
    if (!limit.matches("100|[1-9][0-9]?")) {
      throw ApiException.invalid("limit", "must be an integer from 1 to 100");
    }
    int step =
        switch (query.getOrDefault("order", "desc")) {
          case "asc" -> 1;
          case "desc" -> -1;
          default -> throw ApiException.invalid("order", "must be asc or desc");
        };
    String after = query.get("after");
    int first = after != null ? indexOf(after, id) + step : step > 0 ? 0 : input.size() - 1;
    int[] rest = IntStream.iterate(first, i -> i >= 0 && i < input.size(), i -> i + step).toArray();
    ObjectNode page = JsonNodeFactory.instance.objectNode().put("object", "list");
    ArrayNode data = page.putArray("data");
    IntStream.of(rest)
        .limit(Integer.parseInt(limit))
        .forEach(i -> data.add(listed(input.get(i), new Ids.Place(id, true, i))));
    return page.put("first_id", data.path(0).path("id").asString(""))
        .put("last_id", data.path(data.size() - 1).path("id").asString(""))
        .put("has_more", rest.length > data.size());
  }

  private static int indexOf(String itemId, String responseId) {
    return Ids.placeOf(itemId)
        .filter(place -> place.isInput() && place.responseId().equals(responseId))
        .orElseThrow(() -> ApiException.invalid("after", "must be the id of an item of this list"))
        .index();
  }

  /** A listed item has all that a request may leave out. */
  private static ObjectNode listed(Json stored, Ids.Place place) {
    ObjectNode item = stored.parse().asObject().put("id", Ids.item("item", place));
    item.putIfAbsent("type", item.stringNode("message"));
    item.putIfAbsent("status", item.stringNode("completed"));
    if (item.path("content").isString()) {
      String text = item.get("content").stringValue();
      boolean answers = item.path("role").asString("").equals("assistant");
      item.putArray("content")
          .add(
              answers
                  ? OutputItem.outputText(text, item.arrayNode())
                  : item.objectNode().put("type", "input_text").put("text", text));
    }
    return item;
  }
}
