package dev.baton.text.reply;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import tools.jackson.databind.JsonNode;

/**
 * The types that a tool's schema gives its arguments. Tags do not show whether {@code 7} is a
 * number or a string. It reads any schema, also one that no grammar could enforce.
 */
public final class ArgumentTypes {
  enum Type {
    STRING,
    NUMBER,
    BOOLEAN,
    NULL,
    OBJECT,
    ARRAY;

    /** In JSON's spelling or Python's. */
    static Type startedBy(char first) {
      return switch (first) {
        case '{' -> OBJECT;
        case '[' -> ARRAY;
        case 't', 'f', 'T', 'F' -> BOOLEAN;
        case 'n', 'N' -> NULL;
        default -> first == '-' || (first >= '0' && first <= '9') ? NUMBER : STRING;
      };
    }
  }

  public static final ArgumentTypes UNKNOWN = new ArgumentTypes();

  /** Bounds the references and alternatives followed from one schema, which may form a loop. */
  private static final int MAX_BRANCHES = 64;

  /** What an entry takes beside its name, as characters. */
  private static final int ENTRY_CHARACTERS = 20;

  private static final Map<String, Type> NAMES =
      Map.of(
          "string", Type.STRING,
          "integer", Type.NUMBER,
          "number", Type.NUMBER,
          "boolean", Type.BOOLEAN,
          "null", Type.NULL,
          "object", Type.OBJECT,
          "array", Type.ARRAY);

  private final Map<String, Set<Type>> named = new HashMap<>();
  private final Set<Type> others = EnumSet.noneOf(Type.class);

  private ArgumentTypes() {}

  public static ArgumentTypes in(JsonNode parameters) {
    ArgumentTypes types = new ArgumentTypes();
    for (JsonNode object : branches(parameters, parameters).stream().distinct().toList()) {
      for (Map.Entry<String, JsonNode> property : object.path("properties").properties()) {
        Set<Type> own =
            types.named.computeIfAbsent(property.getKey(), _ -> EnumSet.noneOf(Type.class));
        collect(property.getValue(), parameters, own);
      }
      collect(object.path("additionalProperties"), parameters, types.others);
    }
    return types;
  }

  /** All types, where the schema names none. */
  Set<Type> of(String key) {
    Set<Type> types = named.getOrDefault(key, others);
    return types.isEmpty() ? EnumSet.allOf(Type.class) : types;
  }

  long characters() {
    return named.keySet().stream().mapToLong(key -> ENTRY_CHARACTERS + key.length()).sum();
  }

  private static void collect(JsonNode schema, JsonNode document, Set<Type> types) {
    for (JsonNode branch : branches(schema, document)) {
      JsonNode type = branch.path("type");
      some(type.isArray() ? type : List.of(type))
          .map(name -> name.stringValue(""))
          .filter(NAMES::containsKey)
          .forEach(name -> types.add(NAMES.get(name)));
      some(branch.has("const") ? List.of(branch.get("const")) : branch.path("enum"))
          .forEach(value -> types.add(Type.valueOf(value.getNodeType().name())));
      if (branch.path("nullable").booleanValue(false)) {
        types.add(Type.NULL);
      }
    }
  }

  /** The schema, and those that it refers to or combines. */
  private static List<JsonNode> branches(JsonNode schema, JsonNode document) {
    List<JsonNode> found = new ArrayList<>(List.of(schema));
    for (int at = 0; at < found.size() && found.size() < MAX_BRANCHES; at++) {
      JsonNode next = found.get(at);
      String reference = next.path("$ref").stringValue("");
      if (reference.equals("#") || reference.startsWith("#/")) {
        found.add(document.at(reference.substring(1)));
      }
      for (String keyword : List.of("anyOf", "oneOf", "allOf")) {
        some(next.path(keyword)).forEach(found::add);
      }
    }
    return found;
  }

  private static Stream<JsonNode> some(Iterable<JsonNode> nodes) {
    return StreamSupport.stream(nodes.spliterator(), false).limit(MAX_BRANCHES);
  }
}
