package dev.baton.text.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The properties of an object that have no name in its schema. An object that names properties or
 * has patterns gets no others unless it has {@code additionalProperties}.
 */
final class OtherProperties {
  private final Scope scope;
  private final Clause clause;
  private final List<KeyPatterns.Region> regions;

  /** {@code taken} are the names of the clause and its rivals. */
  OtherProperties(Scope scope, Clause clause, List<Clause> rivals, Term keys, Set<String> taken) {
    this.scope = scope;
    this.clause = clause;
    if (!isOpen() && !clause.has("patternProperties")) {
      regions = List.of();
      return;
    }
    Terms terms = scope.syntax().terms;
    Term named = terms.or(taken.stream().map(terms::text).toArray(Term[]::new));
    regions =
        scope
            .patterns()
            .regions(
                terms.and(keys, terms.not(named)),
                Stream.concat(Stream.of(clause), rivals.stream()))
            .stream()
            .filter(region -> admits(scope.patterns().property(clause, region)))
            .toList();
  }

  boolean areAllowed() {
    return !regions.isEmpty();
  }

  /** Whether the object might have had this key among its others. */
  boolean mayBeNamed(String name) {
    return areAllowed() && admits(scope.patterns().property(clause, name));
  }

  boolean mayEscape(Clause rival) {
    return regions.stream().anyMatch(region -> mayEscape(rival, region));
  }

  /** One of them. It escapes all the rivals by itself, since a repeated key might replace it. */
  int member(List<Clause> rivals, Notation notation) {
    List<Integer> ways = new ArrayList<>();
    for (KeyPatterns.Region region : regions) {
      if (rivals.stream().allMatch(rival -> mayEscape(rival, region))) {
        Member value =
            new Member(
                scope.patterns().property(clause, region),
                rivals.stream().map(rival -> scope.patterns().property(rival, region)).toList());
        ways.add(notation.member(notation.key(region.keys()), value));
      }
    }
    return scope.syntax().rules.choice(ways);
  }

  private boolean mayEscape(Clause rival, KeyPatterns.Region region) {
    return scope
        .negation()
        .mayFail(
            scope.patterns().property(clause, region), scope.patterns().property(rival, region));
  }

  private boolean admits(List<Schema> value) {
    return (isOpen() || !value.isEmpty()) && value.stream().noneMatch(Schema::isFalse);
  }

  private boolean isOpen() {
    return clause.has("additionalProperties")
        || (!clause.has("patternProperties")
            && (!clause.has("properties")
                || clause.least("minProperties") > clause.names().size()));
  }
}
