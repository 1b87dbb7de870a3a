package dev.baton.text.schema;

import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Proves that no value satisfies a clause, by its types, constants and required properties. */
final class Disjointness {
  /** How far into required properties it looks for a contradiction. */
  private static final int MAX_NESTING = 2;

  /** Its clauses may admit more than their schemas. */
  final Alternatives loose;

  private final KeyPatterns patterns;
  private final Budget budget;

  Disjointness(JsonNode document, KeyPatterns patterns, Budget budget) {
    this.patterns = patterns;
    this.budget = budget;
    loose = new Alternatives(document, budget, null);
  }

  /** True only if no value of these types satisfies the clause. */
  boolean isEmpty(Clause clause, Set<JsonType> types) {
    return isEmpty(clause, types, 0);
  }

  boolean isEmpty(List<Schema> schemas) {
    return isEmpty(schemas, 0);
  }

  private boolean isEmpty(List<Schema> schemas, int nesting) {
    return loose.of(schemas).stream().allMatch(clause -> isEmpty(clause, clause.types(), nesting));
  }

  private boolean isEmpty(Clause clause, Set<JsonType> types, int nesting) {
    budget.spend(clause.weight());
    if (types.isEmpty() || Constants.ruleOutEverything(clause)) {
      return true;
    }
    return types.equals(Set.of(JsonType.OBJECT))
        && nesting < MAX_NESTING
        && clause.required().stream()
            .anyMatch(name -> isEmpty(patterns.property(clause, name), nesting + 1));
  }
}
