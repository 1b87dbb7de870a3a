package dev.baton.router.relay;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * The usage of a {@link ChoiceFanOut}'s choices. A prompt is counted once, however many choices it
 * has.
 */
final class Usages {
  private final int n;
  private final Map<Integer, ObjectNode> byChoice = new TreeMap<>();

  /** Each {@code n} choices in a row have one prompt. */
  Usages(int n) {
    this.n = n;
  }

  /** A choice's latest counts. */
  void note(int choice, JsonNode usage) {
    if (usage instanceof ObjectNode counts) {
      byChoice.put(choice, counts);
    }
  }

  /** Empty if the workers have reported none. */
  Optional<ObjectNode> total() {
    if (byChoice.isEmpty()) {
      return Optional.empty();
    }
    ObjectNode total = JsonNodeFactory.instance.objectNode();
    byChoice.forEach((choice, usage) ->
        add(
            total,
            choice % n == 0
                ? usage
                : usage.without(List.of("prompt_tokens", "prompt_tokens_details"))));
    return Optional.of(
        total.put(
            "total_tokens",
            total.path("prompt_tokens").asLong(0) + total.path("completion_tokens").asLong(0)));
  }

  private static void add(ObjectNode total, JsonNode usage) {
    usage.forEachEntry((name, value) -> {
      if (value.isNumber()) {
        total.put(name, total.path(name).asLong(0) + value.asLong(0));
      } else if (value.isObject()) {
        add(total.get(name) instanceof ObjectNode sums ? sums : total.putObject(name), value);
      }
    });
  }
}
