package dev.baton.text.reply;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * The types that a tool's schema gives its arguments. Tags do not show whether {@code 7} is a
 * number or a string. It reads any schema, also one that no grammar could enforce.
 */
public final class ArgumentTypes {
  public static final ArgumentTypes UNKNOWN = new ArgumentTypes();

  /** What an entry takes beside its name, as characters. */
  private static final int ENTRY_CHARACTERS = 20;

  private final Map<String, Set<ValueType>> named = new HashMap<>();
  private final Set<ValueType> others = EnumSet.noneOf(ValueType.class);

  private ArgumentTypes() {}

  public static ArgumentTypes in(JsonNode parameters) {
    ArgumentTypes types = new ArgumentTypes();
    SchemaTypes schemas = new SchemaTypes(parameters);
    for (JsonNode object : schemas.roots()) {
      object
          .path("properties")
          .forEachEntry((key, schema) ->
              types
                  .named
                  .computeIfAbsent(key, _ -> EnumSet.noneOf(ValueType.class))
                  .addAll(schemas.of(schema)));
      types.others.addAll(schemas.of(object.path("additionalProperties")));
    }
    return types;
  }

  /** All types, where the schema names none. */
  Set<ValueType> of(String key) {
    Set<ValueType> types = named.getOrDefault(key, others);
    return types.isEmpty() ? EnumSet.allOf(ValueType.class) : types;
  }

  long characters() {
    return named.keySet().stream().mapToLong(key -> ENTRY_CHARACTERS + key.length()).sum();
  }
}
