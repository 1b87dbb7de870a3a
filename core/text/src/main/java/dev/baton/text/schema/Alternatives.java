package dev.baton.text.schema;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Multiplies out the keywords that combine schemas, such as {@code anyOf}, into clauses. */
final class Alternatives {
  /** Among more clauses than this, those that contradict themselves are dropped at once. */
  private static final int MAX_UNCHECKED = 4;

  private final References references;
  private final Budget budget;
  private final @Nullable Disjointness disjointness;
  private final Map<Schema, List<Clause>> known = new HashMap<>();

  /**
   * Without {@code disjointness} it is loose, and admits more: it takes {@code oneOf} for {@code
   * anyOf}, and leaves out conditions and dependencies.
   */
  Alternatives(JsonNode document, Budget budget, @Nullable Disjointness disjointness) {
    references = new References(document, budget);
    this.budget = budget;
    this.disjointness = disjointness;
  }

  /** A value that satisfies one of the clauses satisfies all the schemas. */
  List<Clause> of(List<Schema> schemas) {
    return of(new Member(schemas), 0);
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
    if (schema.isFalse()) {
      return List.of();
    }
    if (depth > budget.maxDepth()) {
      throw schema.refusal(
          schema.has("$ref") ? "$ref" : null,
          "is in a loop of references, or over %d of them deep".formatted(budget.maxDepth()));
    }
    boolean loose = disjointness == null;
    List<Clause> clauses =
        List.of(Keywords.constrains(schema) ? Clause.of(schema) : Clause.ANYTHING);
    if (schema.has("$ref")) {
      List<Clause> target = of(references.target(schema), depth + 1);
      if (loose && references.hideSiblings()) {
        return target;
      }
      clauses = both(clauses, target);
    }
    for (Schema part : branches(schema, "allOf")) {
      clauses = both(clauses, of(part, depth + 1));
    }
    for (String keyword : List.of("anyOf", "oneOf")) {
      if (schema.has(keyword)) {
        boolean onlyOne = keyword.equals("oneOf") && !loose;
        clauses = both(clauses, either(branches(schema, keyword), onlyOne, depth + 1));
      }
    }
    if (schema.has("not")) {
      clauses = both(clauses, List.of(Clause.excluding(List.of(List.of(schema.child("not"))))));
    }
    for (List<Member> condition : loose ? List.<List<Member>>of() : Conditions.of(schema, budget)) {
      clauses =
          both(clauses, condition.stream().flatMap(way -> of(way, depth + 1).stream()).toList());
    }
    return clauses;
  }

  private List<Clause> either(List<Schema> branches, boolean onlyOne, int depth) {
    boolean mayOverlap = onlyOne && !Constants.areApart(branches);
    Set<Clause> clauses = new LinkedHashSet<>();
    for (Schema branch : branches) {
      List<List<Schema>> others =
          mayOverlap
              ? branches.stream().filter(other -> !other.equals(branch)).map(List::of).toList()
              : List.of();
      clauses.addAll(of(new Member(List.of(branch), others), depth));
    }
    return List.copyOf(clauses);
  }

  private List<Clause> of(Member way, int depth) {
    List<Clause> clauses = List.of(Clause.excluding(way.excluded()));
    for (Schema schema : way.schemas()) {
      clauses = both(clauses, of(schema, depth));
    }
    return clauses;
  }

  private List<Clause> both(List<Clause> left, List<Clause> right) {
    List<Clause> clauses = new ArrayList<>();
    for (Clause one : left) {
      for (Clause other : right) {
        budget.spend(4 + 2L * (one.size() + other.size()));
        clauses.add(one.and(other));
      }
    }
    Disjointness proof = disjointness;
    if (proof != null && left.size() > 1 && right.size() > 1 && clauses.size() > MAX_UNCHECKED) {
      clauses.removeIf(clause -> proof.isEmpty(clause, clause.writtenTypes()));
    }
    return clauses;
  }

  private List<Schema> branches(Schema schema, String keyword) {
    Schema list = schema.child(keyword);
    budget.spend(list.node().size() * (2L + list.path().length() / 8));
    return IntStream.range(0, list.node().size()).mapToObj(list::child).toList();
  }
}
