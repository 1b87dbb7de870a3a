package dev.baton.text.schema;

import dev.baton.protocol.grammar.Grammar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** The strings of a clause. */
final class Strings {
  /** Counting characters while watching for a tag takes a dozen rules for each character. */
  private static final int MAX_COUNTED_WITH_TAGS = 128;

  private final Syntax syntax;
  private final Terms terms;
  private final Map<Schema, Formats.Format> known = new HashMap<>();
  private final Map<Clause, Term> covers = new HashMap<>();

  Strings(Syntax syntax) {
    this.syntax = syntax;
    terms = syntax.terms;
  }

  int rule(Difference strings) {
    Clause clause = strings.clause();
    if (hasNoShape(strings)) {
      return syntax.quoted(
          syntax.rules.repeat(
              syntax.character, clause.least("minLength"), clause.most("maxLength")));
    }
    return syntax.string(term(strings));
  }

  /**
   * With no quotes or escapes, and without the tag that ends it. A string with a long bound lacks
   * the tag's first character altogether.
   */
  int bare(Difference strings, String tag) {
    int least = strings.clause().least("minLength");
    int most = strings.clause().most("maxLength");
    if (hasNoShape(strings) && (most == Grammar.UNBOUNDED ? least : most) > MAX_COUNTED_WITH_TAGS) {
      Term character = terms.chars(CodePoints.of(tag.substring(0, 1)).complement());
      return syntax.rules.repeat(syntax.plain.matching(character), least, most);
    }
    Term hasTag = terms.concat(terms.all, terms.text(tag), terms.all);
    return syntax.plain.matching(terms.and(term(strings), terms.not(hasTag)));
  }

  Term term(Difference strings) {
    Term term = term(strings.clause());
    for (Clause rival : strings.rivals(JsonType.STRING)) {
      term = terms.and(term, terms.not(covering(rival)));
    }
    return term;
  }

  /** All the strings that satisfy the rival, and perhaps more. */
  Term covering(Clause rival) {
    return covers.computeIfAbsent(rival, this::cover);
  }

  /** The strings among the values. */
  Term oneOf(List<JsonNode> values) {
    return terms.or(
        values.stream()
            .filter(JsonNode::isString)
            .map(value -> terms.text(value.asString()))
            .toArray(Term[]::new));
  }

  /** Under all keywords but {@code enum} and {@code const}. */
  Term term(Clause clause) {
    requireKnownFormats(clause);
    int least = clause.least("minLength");
    int most = clause.most("maxLength");
    boolean counts = most != Grammar.UNBOUNDED;
    Term term = terms.all;
    for (Schema schema : clause.schemas()) {
      term = terms.and(term, shape(schema).term());
      most = Math.min(most, shape(schema).longest());
      most = counts ? Math.min(most, Math.max(least, shape(schema).counted())) : most;
    }
    clause.with("pattern").forEach(schema -> syntax.budget.at(schema.path(), "pattern"));
    return terms.and(term, terms.repeat(terms.any, least, most));
  }

  private boolean hasNoShape(Difference strings) {
    requireKnownFormats(strings.clause());
    return strings.rivals(JsonType.STRING).isEmpty()
        && strings.clause().schemas().stream()
            .allMatch(schema -> shape(schema).term().equals(terms.all));
  }

  private Term cover(Clause rival) {
    int most = rival.most("maxLength");
    Term term =
        terms.repeat(
            terms.any,
            rival.least("minLength"),
            most > Formats.MAX_COUNTED ? Grammar.UNBOUNDED : most);
    for (Schema schema : rival.schemas()) {
      term =
          terms.and(
              term,
              schema.has("pattern")
                  ? pattern(schema)
                  : syntax.formats.covering(schema.get("format").stringValue("")));
    }
    return Constants.areListed(rival) ? terms.and(term, oneOf(Constants.listed(rival))) : term;
  }

  private Term pattern(Schema schema) {
    syntax.budget.at(schema.path(), "pattern");
    return Regex.parse(schema.get("pattern").asString(), terms, syntax.budget);
  }

  /** Zod has formats of its own, and spells each out as a pattern. */
  private void requireKnownFormats(Clause clause) {
    for (Schema schema : clause.has("pattern") ? List.<Schema>of() : clause.with("format")) {
      if (Formats.REFUSED.contains(schema.get("format").asString())) {
        throw schema.refusal("format", "is not one that is supported; give a pattern with it");
      }
    }
  }

  private Optional<Formats.Format> format(Schema schema) {
    boolean encoded = "base64".equals(schema.get("contentEncoding").stringValue(""));
    return syntax
        .formats
        .named(schema.get("format").stringValue(""))
        .or(() -> encoded ? syntax.formats.named("base64") : Optional.empty());
  }

  private Formats.Format shape(Schema schema) {
    return known.computeIfAbsent(schema, this::parse);
  }

  private Formats.Format parse(Schema schema) {
    if (!schema.has("pattern")) {
      return format(schema).orElse(Formats.Format.matching(terms.all));
    }
    Term pattern = pattern(schema);
    // Zod also names these formats for times without seconds or a zone. Its pattern then decides.
    boolean isTime = schema.get("format").stringValue("").endsWith("time");
    return format(schema)
        .map(named ->
            new Formats.Format(terms.and(named.term(), pattern), named.longest(), named.counted()))
        .filter(both -> !isTime || syntax.derivatives.matchesSomething(both.term()))
        .orElse(Formats.Format.matching(pattern));
  }
}
