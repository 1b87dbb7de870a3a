package dev.baton.text.schema;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which schemas apply to a key, by its name and by the {@code patternProperties} that it fits. */
final class KeyPatterns {
  /** Keys that fit more patterns at once are left out, since each combination costs a rule. */
  private static final int MAX_MATCHED = 2;

  /** The keys that fit these patterns and no other. */
  record Region(Term keys, List<String> matched) {}

  private final Syntax syntax;
  private final Terms terms;
  private final Map<String, Term> parsed = new HashMap<>();

  KeyPatterns(Syntax syntax) {
    this.syntax = syntax;
    terms = syntax.terms;
  }

  /** What the value of the named property must satisfy. */
  List<Schema> property(Clause clause, String name) {
    patterns(Stream.of(clause));
    return applying(clause, name, pattern -> syntax.derivatives.matches(term(pattern), name));
  }

  /** What the value of a property that has no name in the clause must satisfy. */
  List<Schema> property(Clause clause, Region region) {
    return applying(clause, null, region.matched::contains);
  }

  /** Divides the keys by the patterns of the clauses. */
  List<Region> regions(Term keys, Stream<Clause> clauses) {
    List<Region> regions = List.of(new Region(keys, List.of()));
    for (Map.Entry<String, Term> pattern : patterns(clauses).entrySet()) {
      List<Region> finer = new ArrayList<>();
      for (Region region : regions) {
        finer.add(
            new Region(terms.and(region.keys, terms.not(pattern.getValue())), region.matched));
        if (region.matched.size() < MAX_MATCHED) {
          finer.add(
              new Region(
                  terms.and(region.keys, pattern.getValue()),
                  Stream.concat(region.matched.stream(), Stream.of(pattern.getKey())).toList()));
        }
      }
      regions =
          finer.stream()
              .filter(region -> syntax.derivatives.matchesSomething(region.keys))
              .toList();
    }
    return regions;
  }

  /** Parses them, so that a refusal names the schema that holds the pattern. */
  private Map<String, Term> patterns(Stream<Clause> clauses) {
    Map<String, Term> found = new LinkedHashMap<>();
    for (Schema schema :
        clauses.flatMap(clause -> clause.with("patternProperties").stream()).toList()) {
      syntax.budget.at(schema.path(), "patternProperties");
      schema.get("patternProperties").propertyNames().forEach(key -> found.put(key, term(key)));
    }
    return found;
  }

  private Term term(String pattern) {
    syntax.budget.spend(1);
    return parsed.computeIfAbsent(pattern, _ -> Regex.parse(pattern, terms, syntax.budget));
  }

  private List<Schema> applying(Clause clause, @Nullable String name, Predicate<String> fits) {
    syntax.budget.spend(clause.schemas().size());
    List<Schema> found = new ArrayList<>();
    for (Schema schema : clause.schemas()) {
      int before = found.size();
      if (name != null && schema.get("properties").has(name)) {
        found.add(schema.child("properties").child(name));
      }
      schema.get("patternProperties").propertyNames().stream()
          .filter(fits)
          .forEach(pattern -> found.add(schema.child("patternProperties").child(pattern)));
      if (found.size() == before && schema.has("additionalProperties")) {
        found.add(schema.child("additionalProperties"));
      }
    }
    return found;
  }
}
