package dev.baton.router.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/** Damages valid input a little, so that a parser gets far before it meets the damage. */
public final class Mutator {
  /** As JSON text, since some have no other form. */
  private static final List<String> AWKWARD =
      List.of(
          """
          null true false 0 -0.0 1 -1 2 3 0.5 1.0 64 65536 1073741824 2147483647 2147483648
          -2147483648 9223372036854775807 -9223372036854775808 99999999999999999999 1e-320 1e39 1e999
          1e999999999 NaN "" "1" "NaN" "\\u0000" "\\ud83d" "é😀" "%s%n" "../x" "{{1}}" "{" [] [[]] [null]
          [0] [-1] [""] [{}] [[0],"a"] {} {"":null} {"type":null} {"0":0}\
          """
              .split("\\s", -1));

  private record Place(JsonNode value, Consumer<JsonNode> set, Runnable remove) {}

  private final Random random;

  Mutator(long seed) {
    random = new Random(seed);
  }

  public <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Mostly well-formed JSON with a few wrong values, and at times broken text. */
  public byte[] json(JsonNode valid) {
    ArrayNode holder = JsonNodeFactory.instance.arrayNode().add(valid.deepCopy());
    for (int edits = 1 + random.nextInt(3); edits > 0 && !holder.isEmpty(); edits--) {
      Place place = place(holder);
      switch (random.nextInt(8)) {
        case 0 -> place.remove().run();
        case 1 -> place.set().accept(place(holder).value().deepCopy());
        case 2 -> place.set().accept(raw(near(place.value())));
        default -> place.set().accept(raw(pick(AWKWARD)));
      }
    }
    byte[] text = JsonMapper.shared().writeValueAsBytes(holder.path(0));
    return random.nextInt(8) == 0 ? bytes(text) : text;
  }

  public byte[] bytes(byte[] valid) {
    List<Byte> bytes = new ArrayList<>();
    for (byte value : valid) {
      bytes.add(value);
    }
    List<Byte> changed = splice(bytes, List.of((byte) random.nextInt(), (byte) 0, (byte) -1));
    byte[] result = new byte[changed.size()];
    for (int i = 0; i < result.length; i++) {
      result[i] = changed.get(i);
    }
    return result;
  }

  /** Drops, repeats, replaces or cuts off a few pieces. New ones come from {@code spares}. */
  <T> List<T> splice(List<T> valid, List<T> spares) {
    List<T> pieces = new ArrayList<>(valid);
    for (int edits = 1 + random.nextInt(2); edits > 0 && !pieces.isEmpty(); edits--) {
      int from = random.nextInt(pieces.size());
      List<T> run = pieces.subList(from, Math.min(pieces.size(), from + 1 + random.nextInt(8)));
      switch (random.nextInt(10)) {
        case 0 -> pieces.subList(from, pieces.size()).clear();
        case 1 -> run.clear();
        case 2 -> pieces.addAll(from, List.copyOf(run));
        case 3, 4 -> pieces.add(from, pick(spares));
        default -> pieces.set(from, pick(spares));
      }
    }
    return pieces;
  }

  /** Walks down from the root, so that a long list does not draw all the edits. */
  private Place place(JsonNode parent) {
    Place place;
    if (parent instanceof ObjectNode object) {
      String name = pick(List.copyOf(object.propertyNames()));
      place = new Place(object.get(name), v -> object.set(name, v), () -> object.remove(name));
    } else {
      ArrayNode array = (ArrayNode) parent;
      int index = random.nextInt(array.size());
      place = new Place(array.get(index), v -> array.set(index, v), () -> array.remove(index));
    }
    return place.value().isEmpty() || random.nextInt(8) == 0 ? place : place(place.value());
  }

  /** A number that is off by one or that overflows to the same product, or else a deep nest. */
  private String near(JsonNode value) {
    if (value.isIntegralNumber() && value.canConvertToLong()) {
      return Long.toString(value.longValue() + pick(List.of(-1L, 1L, 1L << 30, Long.MIN_VALUE)));
    }
    int depth = pick(List.of(1, 60, 2000));
    return "[".repeat(depth) + value + "]".repeat(depth);
  }

  private static JsonNode raw(String text) {
    return JsonNodeFactory.instance.rawValueNode(new RawValue(text));
  }

  static String excerpt(byte[] input) {
    return new String(input, 0, Math.min(input.length, 4000), UTF_8);
  }
}
