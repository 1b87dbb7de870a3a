package dev.baton.text.schema;

import static java.util.Map.entry;

import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Which keywords are refused, and what the others must hold. Any not named here is an annotation.
 */
final class Keywords {
  private static final Set<String> UNSUPPORTED =
      Set.of(
          "minContains",
          "maxContains",
          "unevaluatedItems",
          "unevaluatedProperties",
          "$dynamicRef",
          "$recursiveRef");

  private record Shape(String description, Predicate<JsonNode> test) {}

  private static final Shape STRING = new Shape("a string", JsonNode::isString);
  private static final Shape NUMBER = new Shape("a number", Keywords::isFinite);
  private static final Shape BOUND =
      new Shape("a number", value -> isFinite(value) || value.isBoolean());
  private static final Shape COUNT =
      new Shape(
          "an integer from 0 up",
          value ->
              isFinite(value) && value.canConvertToExactIntegral() && value.doubleValue() >= 0);
  private static final Shape SCHEMAS = new Shape("a list of schemas", JsonNode::isArray);
  private static final Shape OBJECT = new Shape("an object", JsonNode::isObject);
  private static final Shape DEPENDENCIES =
      new Shape(
          "an object of schemas or of lists of names",
          value ->
              value.isObject()
                  && value.valueStream().allMatch(one -> !one.isArray() || isNames(one)));

  private static final Map<String, Shape> SHAPES =
      Map.ofEntries(
          entry("type", new Shape("one of JSON's types, or a list of them", Keywords::isType)),
          entry("enum", new Shape("a list", JsonNode::isArray)),
          entry("$ref", STRING),
          entry("allOf", SCHEMAS),
          entry("anyOf", SCHEMAS),
          entry("oneOf", SCHEMAS),
          entry("properties", OBJECT),
          entry("required", new Shape("a list of names", Keywords::isNames)),
          entry("patternProperties", OBJECT),
          entry("dependencies", DEPENDENCIES),
          entry("dependentRequired", DEPENDENCIES),
          entry("dependentSchemas", DEPENDENCIES),
          entry("minProperties", COUNT),
          entry("maxProperties", COUNT),
          entry("prefixItems", SCHEMAS),
          entry("minItems", COUNT),
          entry("maxItems", COUNT),
          entry("uniqueItems", new Shape("true or false", JsonNode::isBoolean)),
          entry("pattern", STRING),
          entry("format", STRING),
          entry("minLength", COUNT),
          entry("maxLength", COUNT),
          entry("minimum", NUMBER),
          entry("maximum", NUMBER),
          entry("exclusiveMinimum", BOUND),
          entry("exclusiveMaximum", BOUND),
          entry(
              "multipleOf",
              new Shape("above 0", value -> isFinite(value) && value.doubleValue() > 0)));

  private Keywords() {}

  /** Checks the schema's own keywords, not those of the schemas within it. */
  static void check(Schema schema) {
    if (!schema.node().isObject() && !schema.node().isBoolean()) {
      throw schema.refusal(null, "must be an object, true or false");
    }
    schema
        .node()
        .forEachEntry((keyword, value) -> {
          if (UNSUPPORTED.contains(keyword)) {
            throw schema.refusal(keyword, "is not supported");
          }
          Shape shape = SHAPES.get(keyword);
          if (shape != null && !shape.test.test(value)) {
            throw schema.refusal(keyword, "must be " + shape.description);
          }
        });
  }

  /** Whether it has a keyword about the value, rather than only about other schemas. */
  static boolean constrains(Schema schema) {
    return schema.has("type") || !constrainsOnlyType(schema);
  }

  static boolean constrainsOnlyType(Schema schema) {
    return Stream.concat(
            Stream.of("enum", "const"),
            Stream.of(JsonType.values()).flatMap(type -> type.keywords.stream()))
        .noneMatch(schema::has);
  }

  static boolean isFinite(JsonNode value) {
    return value.isNumber() && Double.isFinite(value.numberValue().doubleValue());
  }

  private static boolean isNames(JsonNode list) {
    return list.isArray() && list.valueStream().allMatch(JsonNode::isString);
  }

  private static boolean isType(JsonNode type) {
    return (type.isArray() ? type.valueStream() : Stream.of(type))
        .allMatch(name -> name.isString() && !JsonType.named(name).isEmpty());
  }
}
