package dev.baton.text.schema;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A schema within a document. Its path tells it from the others. */
record Schema(JsonNode node, String path) {
  /** One that the document does not spell out. */
  static Schema implied(ObjectNode node) {
    return new Schema(node, node.toString());
  }

  boolean has(String keyword) {
    return node.has(keyword);
  }

  /** A missing node if it lacks the keyword. */
  JsonNode get(String keyword) {
    return node.path(keyword);
  }

  Schema child(String name) {
    return new Schema(node.path(name), path + "/" + name.replace("~", "~0").replace("/", "~1"));
  }

  Schema child(int index) {
    return new Schema(node.path(index), path + "/" + index);
  }

  /** OpenAI's JavaScript client writes Zod's nullable scalars with OpenAPI's {@code nullable}. */
  Set<JsonType> types() {
    Set<JsonType> types = JsonType.named(get("type"));
    if (get("nullable").booleanValue(false)) {
      types.add(JsonType.NULL);
    }
    return types;
  }

  boolean isFalse() {
    return node.isBoolean() && !node.asBoolean();
  }

  SchemaException refusal(@Nullable String keyword, String reason) {
    return new SchemaException(keyword, path, reason);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Schema that && path.equals(that.path);
  }

  @Override
  public int hashCode() {
    return path.hashCode();
  }
}
