package dev.baton.text.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** The values of a schema that can be listed, and the keys of an object. */
final class Scalars {
  private final Syntax syntax;
  private final Negation negation;
  private final Strings strings;

  Scalars(Syntax syntax, Negation negation, Strings strings) {
    this.syntax = syntax;
    this.negation = negation;
    this.strings = strings;
  }

  /** The names that {@code propertyNames} admits. */
  Term keys(Clause object) {
    List<Schema> schemas =
        object.with("propertyNames").stream().map(schema -> schema.child("propertyNames")).toList();
    List<Term> ways = new ArrayList<>();
    for (Difference names : negation.of(new Member(schemas))) {
      syntax.budget.spend(names.clause().weight());
      if (Constants.areListed(names.clause())) {
        ways.add(strings.oneOf(constants(names)));
      } else if (names.clause().types().contains(JsonType.STRING)) {
        ways.add(strings.term(names));
      }
    }
    return syntax.terms.or(ways.toArray(Term[]::new));
  }

  /** The scalars that satisfy the schemas, if those list all their values. */
  Optional<List<JsonNode>> listed(List<Schema> schemas) {
    List<JsonNode> values = new ArrayList<>();
    for (Difference some : negation.of(new Member(schemas))) {
      syntax.budget.spend(some.clause().weight());
      if (!Constants.areListed(some.clause())) {
        return Optional.empty();
      }
      values.addAll(constants(some));
    }
    return values.stream().anyMatch(JsonNode::isContainer)
        ? Optional.empty()
        : Optional.of(Constants.distinct(values));
  }

  /** The listed values that the other keywords admit. */
  List<JsonNode> constants(Difference values) {
    Clause clause = values.clause();
    return escaping(
        values, Constants.listed(clause).stream().filter(value -> admits(clause, value)).toList());
  }

  /** The candidates that satisfy no rival. */
  List<JsonNode> escaping(Difference values, List<JsonNode> candidates) {
    return candidates.stream()
        .filter(value ->
            values.rivals(JsonType.of(value)).stream().noneMatch(rival -> mayAdmit(rival, value)))
        .toList();
  }

  private boolean mayAdmit(Clause rival, JsonNode value) {
    syntax.budget.spend(rival.weight());
    return switch (JsonType.of(value)) {
      case ARRAY, OBJECT -> true;
      case STRING -> syntax.derivatives.matches(strings.covering(rival), value.asString());
      case INTEGER, FRACTION ->
          Constants.mayList(rival, value)
              && (!Keywords.isFinite(value) || Numbers.admits(rival, value));
      case BOOLEAN, NULL -> Constants.mayList(rival, value);
    };
  }

  private boolean admits(Clause clause, JsonNode value) {
    JsonType type = JsonType.of(value);
    syntax.budget.spend(clause.schemas().size());
    if (!clause.speaksOf(type)) {
      return true;
    }
    if (value.isContainer()) {
      String keyword = type.keywords.stream().filter(clause::has).findFirst().orElseThrow();
      throw clause
          .with(keyword)
          .getFirst()
          .refusal(keyword, "is not supported beside enum or const");
    }
    return value.isString()
        ? syntax.derivatives.matches(strings.term(clause), value.asString())
        : Keywords.isFinite(value) && Numbers.admits(clause, value);
  }
}
