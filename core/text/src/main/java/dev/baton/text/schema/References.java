package dev.baton.text.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/** Resolves {@code $ref} within a document. */
record References(JsonNode document, Budget budget) {
  /** Up to draft 7, validators ignore the keywords beside a reference. */
  boolean hideSiblings() {
    return document.path("$schema").stringValue("").contains("/draft-0");
  }

  Schema target(Schema schema) {
    String reference = schema.get("$ref").asString();
    if (!reference.equals("#") && !reference.startsWith("#/")) {
      throw schema.refusal("$ref", "must be \"#\" or a pointer that starts with \"#/\"");
    }
    requireOneBase(schema);
    String path;
    try {
      path = URLDecoder.decode(reference.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException notEncoded) {
      path = reference;
    }
    JsonNode node = document.at(pointer(schema, path));
    if (node.isMissingNode()) {
      throw schema.refusal("$ref", "points to nothing");
    }
    return new Schema(node, path);
  }

  /** Under an inner {@code $id}, "#" would mean that schema. */
  private void requireOneBase(Schema schema) {
    JsonPointer rest = pointer(schema, schema.path());
    for (JsonNode node = document; !rest.matches(); rest = rest.tail()) {
      node =
          node.isArray()
              ? node.path(rest.getMatchingIndex())
              : node.path(rest.getMatchingProperty());
      if (node.path("$id").isString() && !node.path("$id").asString().startsWith("#")) {
        throw schema.refusal("$ref", "is not supported under an inner \"$id\"");
      }
    }
  }

  private JsonPointer pointer(Schema schema, String path) {
    budget.spend(path.length());
    if (path.chars().filter(character -> character == '/').count() > 4L * SchemaLimits.MAX_DEPTH) {
      throw schema.refusal("$ref", "is too deep");
    }
    return JsonPointer.compile(path.substring(1));
  }
}
