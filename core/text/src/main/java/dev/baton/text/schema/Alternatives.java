package dev.baton.text.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/** Multiplies out {@code $ref}, {@code allOf}, {@code anyOf} and {@code oneOf} into clauses. */
final class Alternatives {
  private final JsonNode document;
  private final Budget budget;
  private final @Nullable Exclusion exclusion;
  private final Map<Schema, List<Clause>> known = new HashMap<>();

  /** Without an {@code exclusion} it takes {@code oneOf} for {@code anyOf}, and so admits more. */
  Alternatives(JsonNode document, Budget budget, @Nullable Exclusion exclusion) {
    this.document = document;
    this.budget = budget;
    this.exclusion = exclusion;
  }

  /** A value that satisfies one of the clauses satisfies all the schemas. */
  List<Clause> of(List<Schema> schemas) {
    List<Clause> clauses = List.of(Clause.ANYTHING);
    for (Schema schema : schemas) {
      clauses = both(clauses, of(schema, 0));
    }
    return clauses;
  }

  private List<Clause> of(Schema schema, int depth) {
    budget.at(schema.path(), null);
    budget.spend(4 + schema.path().length() / 8);
    List<Clause> clauses = known.get(schema);
    if (clauses == null) {
      budget.spend(schema.node().size());
      Keywords.check(schema);
      clauses = expand(schema, depth);
      known.put(schema, clauses);
    }
    return clauses;
  }

  private List<Clause> expand(Schema schema, int depth) {
    if (schema.has("not") || (schema.node().isBoolean() && !schema.node().asBoolean())) {
      return List.of();
    }
    if (depth > budget.maxDepth()) {
      throw schema.refusal(
          schema.has("$ref") ? "$ref" : null,
          "is in a loop of references, or over %d of them deep".formatted(budget.maxDepth()));
    }
    Clause own = Keywords.constrains(schema) ? new Clause(Set.of(schema)) : Clause.ANYTHING;
    List<Clause> clauses = List.of(own);
    if (schema.has("$ref")) {
      clauses = both(clauses, of(target(schema), depth + 1));
    }
    for (Schema part : branches(schema, "allOf")) {
      clauses = both(clauses, of(part, depth + 1));
    }
    for (String keyword : List.of("anyOf", "oneOf")) {
      if (schema.has(keyword)) {
        clauses = both(clauses, either(branches(schema, keyword), depth + 1));
      }
    }
    if (schema.has("oneOf") && exclusion != null) {
      clauses = both(clauses, List.of(exclusion.prove(schema, own, branches(schema, "oneOf"))));
    }
    return clauses;
  }

  private List<Clause> either(List<Schema> branches, int depth) {
    Set<Clause> clauses = new LinkedHashSet<>();
    for (Schema branch : branches) {
      List<Clause> more = of(branch, depth);
      more.forEach(clause -> budget.spend(1 + clause.schemas().size()));
      clauses.addAll(more);
    }
    return List.copyOf(clauses);
  }

  private List<Clause> both(List<Clause> left, List<Clause> right) {
    List<Clause> clauses = new ArrayList<>();
    for (Clause one : left) {
      for (Clause other : right) {
        budget.spend(4 + 2L * (one.schemas().size() + other.schemas().size()));
        clauses.add(one.and(other));
      }
    }
    return clauses;
  }

  private List<Schema> branches(Schema schema, String keyword) {
    Schema list = schema.child(keyword);
    budget.spend(list.node().size() * (2L + list.path().length() / 8));
    return IntStream.range(0, list.node().size()).mapToObj(list::child).toList();
  }

  private Schema target(Schema schema) {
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
