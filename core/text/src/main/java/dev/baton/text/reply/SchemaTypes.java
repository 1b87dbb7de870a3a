package dev.baton.text.reply;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** The types that the schemas of one document name. It visits each once, so loops do no harm. */
final class SchemaTypes {
  /** Of references and alternatives within each other. */
  private static final int MAX_DEPTH = 32;

  private static final Map<String, ValueType> NAMES =
      Map.of(
          "string", ValueType.STRING,
          "integer", ValueType.NUMBER,
          "number", ValueType.NUMBER,
          "boolean", ValueType.BOOLEAN,
          "null", ValueType.NULL,
          "object", ValueType.OBJECT,
          "array", ValueType.ARRAY);

  private final JsonNode document;
  private final IdentityHashMap<JsonNode, Set<ValueType>> known = new IdentityHashMap<>();

  SchemaTypes(JsonNode document) {
    this.document = document;
  }

  /** The document, and all that it refers to or combines. */
  List<JsonNode> roots() {
    List<JsonNode> roots = new ArrayList<>(List.of(document));
    Set<JsonNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (int at = 0; at < roots.size(); at++) {
      branches(roots.get(at)).stream().filter(seen::add).forEach(roots::add);
    }
    return roots;
  }

  /** Empty if the schema names none. */
  Set<ValueType> of(JsonNode schema) {
    return of(schema, 0);
  }

  private Set<ValueType> of(JsonNode schema, int depth) {
    Set<ValueType> types = EnumSet.noneOf(ValueType.class);
    Set<ValueType> earlier = known.putIfAbsent(schema, types);
    if (earlier != null || depth == MAX_DEPTH) {
      return earlier == null ? types : earlier;
    }
    JsonNode type = schema.path("type");
    for (JsonNode name : type.isArray() ? type : List.of(type)) {
      ValueType named = NAMES.get(name.stringValue(""));
      if (named != null) {
        types.add(named);
      }
    }
    for (JsonNode value :
        schema.has("const") ? List.of(schema.get("const")) : schema.path("enum")) {
      types.add(ValueType.valueOf(value.getNodeType().name()));
    }
    if (schema.path("nullable").booleanValue(false)) {
      types.add(ValueType.NULL);
    }
    branches(schema).forEach(branch -> types.addAll(of(branch, depth + 1)));
    return types;
  }

  private List<JsonNode> branches(JsonNode schema) {
    List<JsonNode> branches = new ArrayList<>();
    String reference = schema.path("$ref").stringValue("");
    if (reference.equals("#") || reference.startsWith("#/")) {
      branches.add(document.at(reference.substring(1)));
    }
    List.of("anyOf", "oneOf", "allOf").forEach(it -> schema.path(it).forEach(branches::add));
    return branches;
  }
}
