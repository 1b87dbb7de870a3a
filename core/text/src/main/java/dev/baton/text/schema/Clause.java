package dev.baton.text.schema;

import dev.baton.protocol.grammar.Grammar;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Schemas whose own keywords a value must all satisfy. Their references and choices are settled.
 */
record Clause(Set<Schema> schemas) {
  static final Clause ANYTHING = new Clause(Set.of());

  Clause and(Clause other) {
    Set<Schema> both = new LinkedHashSet<>(schemas);
    both.addAll(other.schemas);
    return new Clause(both);
  }

  /** Where a refusal that concerns them all points. */
  String path() {
    return schemas.stream()
        .map(Schema::path)
        .filter(path -> path.startsWith("#"))
        .findFirst()
        .orElse("#");
  }

  List<Schema> with(String keyword) {
    return schemas.stream().filter(schema -> schema.has(keyword)).toList();
  }

  boolean has(String keyword) {
    return !with(keyword).isEmpty();
  }

  boolean speaksOf(JsonType type) {
    return type.keywords.stream().anyMatch(this::has);
  }

  Set<JsonType> types() {
    Set<JsonType> types = EnumSet.allOf(JsonType.class);
    with("type").forEach(schema -> types.retainAll(schema.types()));
    return types;
  }

  /** The strictest of a keyword such as {@code minItems}. */
  int least(String keyword) {
    return counts(keyword).max().orElse(0);
  }

  int most(String keyword) {
    return counts(keyword).min().orElse(Grammar.UNBOUNDED);
  }

  Set<String> required() {
    Set<String> names = new LinkedHashSet<>();
    schemas.forEach(schema -> schema.get("required").forEach(name -> names.add(name.asString())));
    return names;
  }

  /**
   * What the property's value must satisfy. For null, that of a property which none names and which
   * matches every {@code patternProperties}.
   */
  List<Schema> property(@Nullable String name) {
    List<Schema> found = new ArrayList<>();
    for (Schema schema : schemas) {
      if (name != null && schema.get("properties").has(name)) {
        found.add(schema.child("properties").child(name));
      } else if (schema.has("patternProperties")) {
        if (name == null) {
          found.add(schema.child("patternProperties").child(schema.keyPattern()));
        }
      } else if (schema.has("additionalProperties")) {
        found.add(schema.child("additionalProperties"));
      }
    }
    return found;
  }

  /** The steps that it takes to read the lists in the keywords once. */
  long weight() {
    return 8
        + schemas.stream()
            .mapToLong(schema ->
                8
                    + schema.get("required").size()
                    + schema.get("enum").size()
                    + schema.get("type").size()
                    + schema.path().length() / 16)
            .sum();
  }

  private IntStream counts(String keyword) {
    return with(keyword).stream().mapToInt(schema -> (int) schema.get(keyword).doubleValue());
  }
}
