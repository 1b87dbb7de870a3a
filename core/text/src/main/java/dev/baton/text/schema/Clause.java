package dev.baton.text.schema;

import dev.baton.protocol.grammar.Grammar;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Schemas whose own keywords a value must all satisfy. Their references and choices are settled.
 *
 * @param excluded lists of whole schemas. The value must fail one schema in each.
 */
record Clause(Set<Schema> schemas, Set<List<Schema>> excluded) {
  static final Clause ANYTHING = new Clause(Set.of(), Set.of());

  static Clause of(Schema schema) {
    return new Clause(Set.of(schema), Set.of());
  }

  static Clause excluding(List<List<Schema>> excluded) {
    return new Clause(Set.of(), new LinkedHashSet<>(excluded));
  }

  Clause and(Clause other) {
    return new Clause(union(schemas, other.schemas), union(excluded, other.excluded));
  }

  Clause positive() {
    return new Clause(schemas, Set.of());
  }

  int size() {
    return schemas.size() + excluded.size();
  }

  /** True only if its values all satisfy the schemas of the other. */
  boolean implies(Clause other) {
    return other.types().containsAll(types())
        && other.schemas.stream()
            .allMatch(asked ->
                Keywords.constrainsOnlyType(asked)
                    || schemas.stream().anyMatch(own -> own.node().equals(asked.node())));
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

  /** Without a {@code type}, only the types that its other keywords speak of. */
  Set<JsonType> writtenTypes() {
    Set<JsonType> types = types();
    if (!has("type") && types.stream().anyMatch(this::speaksOf) && !Constants.areListed(this)) {
      types.removeIf(type -> !speaksOf(type));
    }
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

  /** Those of its properties, and then the other required ones. */
  Set<String> names() {
    Set<String> names = new LinkedHashSet<>();
    schemas.forEach(schema -> names.addAll(schema.get("properties").propertyNames()));
    names.addAll(required());
    return names;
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

  private static <T> Set<T> union(Set<T> first, Set<T> second) {
    if (first.isEmpty() || second.isEmpty()) {
      return first.isEmpty() ? second : first;
    }
    Set<T> both = new LinkedHashSet<>(first);
    both.addAll(second);
    return both;
  }

  private IntStream counts(String keyword) {
    return with(keyword).stream().mapToInt(schema -> (int) schema.get(keyword).doubleValue());
  }
}
