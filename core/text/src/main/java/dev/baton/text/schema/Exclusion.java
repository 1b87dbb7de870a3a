package dev.baton.text.schema;

import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Proves that no value fits two branches of a {@code oneOf}, which is then a plain choice. */
final class Exclusion {
  /** How far into required properties it looks for a difference. */
  private static final int MAX_NESTING = 2;

  private final Alternatives loose;
  private final Budget budget;

  Exclusion(JsonNode document, Budget budget) {
    this.budget = budget;
    loose = new Alternatives(document, budget, null);
  }

  /**
   * Returns what the proof needs of a value besides: that it has the discriminator, which Pydantic
   * leaves optional when it has a default.
   *
   * @param own the other keywords of the schema that has the branches
   */
  Clause prove(Schema schema, Clause own, List<Schema> branches) {
    Clause tagged = Clause.ANYTHING;
    JsonNode tag = schema.get("discriminator").path("propertyName");
    if (tag.isString()) {
      ObjectNode required = JsonNodeFactory.instance.objectNode();
      required.putArray("required").add(tag);
      tagged = new Clause(Set.of(Schema.implied(required)));
    }
    Clause shared = own.and(tagged);
    for (int second = 1; second < branches.size(); second++) {
      for (int first = 0; first < second; first++) {
        List<Clause> overlap = loose.of(List.of(branches.get(first), branches.get(second)));
        if (!overlap.stream().allMatch(clause -> isEmpty(clause.and(shared), 0))) {
          throw schema.refusal(
              "oneOf",
              "has branches, %d and %d, that one value might both fit; use anyOf"
                  .formatted(first, second));
        }
      }
    }
    return tagged;
  }

  /** True only if no value satisfies the clause. */
  private boolean isEmpty(Clause clause, int nesting) {
    budget.spend(clause.weight());
    Set<JsonType> types = clause.types();
    if (types.isEmpty() || Constants.ruleOutEverything(clause)) {
      return true;
    }
    if (!types.equals(Set.of(JsonType.OBJECT)) || nesting == MAX_NESTING) {
      return false;
    }
    return clause.required().stream()
        .anyMatch(name -> {
          budget.spend(clause.schemas().size());
          return loose.of(clause.property(name)).stream()
              .allMatch(value -> isEmpty(value, nesting + 1));
        });
  }
}
