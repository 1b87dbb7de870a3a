package dev.baton.text.schema;

import dev.baton.protocol.grammar.Grammar;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The strings of a clause. */
final class Strings {
  /**
   * Beside a pattern each length costs states, so a greater {@code maxLength} is lowered to this.
   */
  static final int MAX_COUNTED_LENGTH = 1024;

  private final Syntax syntax;
  private final Terms terms;
  private final Map<Schema, Formats.Format> known = new HashMap<>();

  Strings(Syntax syntax) {
    this.syntax = syntax;
    terms = syntax.terms;
  }

  int rule(Clause clause) {
    if (clause.schemas().stream().allMatch(schema -> shape(schema).term().equals(terms.all))) {
      return syntax.quoted(
          syntax.rules.repeat(
              syntax.character, clause.least("minLength"), clause.most("maxLength")));
    }
    return rule(term(clause));
  }

  int rule(Term term) {
    return syntax.quoted(
        term.equals(terms.all)
            ? syntax.rules.repeat(syntax.character, 0, Grammar.UNBOUNDED)
            : syntax.escaped.matching(term));
  }

  /** Under all keywords but {@code enum} and {@code const}. */
  Term term(Clause clause) {
    int least = clause.least("minLength");
    int most = clause.most("maxLength");
    if (most != Grammar.UNBOUNDED) {
      most = Math.min(most, Math.max(least, MAX_COUNTED_LENGTH));
    }
    Term term = terms.all;
    for (Schema schema : clause.schemas()) {
      term = terms.and(term, shape(schema).term());
      most = Math.min(most, shape(schema).longest());
    }
    clause.with("pattern").forEach(schema -> syntax.budget.at(schema.path(), "pattern"));
    return terms.and(term, terms.repeat(terms.any, least, most));
  }

  private Formats.Format shape(Schema schema) {
    return known.computeIfAbsent(schema, this::parse);
  }

  private Formats.Format parse(Schema schema) {
    Formats.Format anything = new Formats.Format(terms.all, Grammar.UNBOUNDED);
    Optional<Formats.Format> format =
        schema.has("format")
            ? syntax.formats.named(schema.get("format").asString())
            : Optional.of(anything);
    if (!schema.has("pattern")) {
      return format.orElseThrow(
          () -> schema.refusal("format", "is not one that is supported; give a pattern with it"));
    }
    syntax.budget.at(schema.path(), "pattern");
    Term pattern = Regex.parse(schema.get("pattern").asString(), terms, syntax.budget);
    // Zod spells its own formats out as patterns, and its "time" has none of the standard's
    // strings.
    return format
        .map(named -> new Formats.Format(terms.and(named.term(), pattern), named.longest()))
        .filter(both -> !schema.has("format") || syntax.derivatives.matchesSomething(both.term()))
        .orElse(new Formats.Format(pattern, Grammar.UNBOUNDED));
  }
}
