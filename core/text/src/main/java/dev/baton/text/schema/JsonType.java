package dev.baton.text.schema;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** The kinds of value, and the keywords that apply to each alone. */
enum JsonType {
  OBJECT(
      "properties",
      "required",
      "additionalProperties",
      "patternProperties",
      "propertyNames",
      "minProperties",
      "maxProperties"),
  ARRAY(
      "items", "prefixItems", "additionalItems", "minItems", "maxItems", "uniqueItems", "contains"),
  STRING("pattern", "format", "minLength", "maxLength"),
  INTEGER("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
  /** A number that is no integer. */
  FRACTION("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
  BOOLEAN,
  NULL;

  @SuppressWarnings("ImmutableEnumChecker") // List.of
  final List<String> keywords;

  JsonType(String... keywords) {
    this.keywords = List.of(keywords);
  }

  /** What the value of a {@code type} keyword admits. Nothing, for an unknown name. */
  static Set<JsonType> named(JsonNode type) {
    Set<JsonType> types = EnumSet.noneOf(JsonType.class);
    for (JsonNode name : type.isArray() ? type : List.of(type)) {
      types.addAll(
          switch (name.isString() ? name.asString() : "") {
            case "object" -> List.of(OBJECT);
            case "array" -> List.of(ARRAY);
            case "string" -> List.of(STRING);
            case "integer" -> List.of(INTEGER);
            case "number" -> List.of(INTEGER, FRACTION);
            case "boolean" -> List.of(BOOLEAN);
            case "null" -> List.of(NULL);
            default -> List.of();
          });
    }
    return types;
  }

  static JsonType of(JsonNode value) {
    return switch (value.getNodeType()) {
      case OBJECT -> OBJECT;
      case ARRAY -> ARRAY;
      case STRING -> STRING;
      case NUMBER -> value.canConvertToExactIntegral() ? INTEGER : FRACTION;
      case BOOLEAN -> BOOLEAN;
      default -> NULL;
    };
  }
}
