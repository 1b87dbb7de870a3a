package dev.baton.text.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Reads {@code if}, dependencies and a discriminator. Each is a list of ways to meet it. */
final class Conditions {
  private Conditions() {}

  static List<List<Member>> of(Schema schema, Budget budget) {
    List<List<Member>> conditions = new ArrayList<>();
    if (schema.has("if") && (schema.has("then") || schema.has("else"))) {
      conditions.add(
          List.of(
              new Member(children(schema, "if", "then")),
              new Member(children(schema, "else"), List.of(children(schema, "if")))));
    }
    for (Schema all : children(schema, "dependencies", "dependentRequired", "dependentSchemas")) {
      for (String name : all.node().propertyNames()) {
        budget.spend((8 + name.length()) * (1L + all.get(name).size()));
        conditions.add(dependency(name, all.child(name)));
      }
    }
    // Pydantic leaves a discriminator optional when it has a default.
    JsonNode tag = schema.get("discriminator").path("propertyName");
    if (schema.has("oneOf") && tag.isString()) {
      conditions.add(List.of(new Member(List.of(Schema.implied(requiring(tag.asString()))))));
    }
    return conditions;
  }

  /** A list of names only excludes, so that many such lists do not multiply. */
  private static List<Member> dependency(String name, Schema needed) {
    if (needed.node().isArray()) {
      List<List<Schema>> broken = new ArrayList<>();
      for (JsonNode missing : needed.node()) {
        ObjectNode lacking = requiring(name).put("type", "object");
        lacking.putObject("properties").put(missing.asString(), false);
        broken.add(List.of(Schema.implied(lacking)));
      }
      return List.of(new Member(List.of(), broken));
    }
    Schema present = Schema.implied(requiring(name).put("type", "object"));
    return List.of(
        new Member(List.of(present, needed)), new Member(List.of(), List.of(List.of(present))));
  }

  private static ObjectNode requiring(String name) {
    ObjectNode schema = JsonNodeFactory.instance.objectNode();
    schema.putArray("required").add(name);
    return schema;
  }

  private static List<Schema> children(Schema schema, String... keywords) {
    return Stream.of(keywords).filter(schema::has).map(schema::child).toList();
  }
}
