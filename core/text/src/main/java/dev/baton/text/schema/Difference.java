package dev.baton.text.schema;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The values that satisfy a clause and none of its rivals, such as the other branches of a {@code
 * oneOf}. None of these clauses excludes anything itself.
 *
 * <p>A grammar may admit fewer values than the clause, and must take a rival for no less than it
 * is. So a keyword of a rival that is not looked at costs choice, and never validity.
 */
record Difference(Clause clause, Set<Clause> rivals) {
  static final Difference ANYTHING = new Difference(Clause.ANYTHING, Set.of());

  Difference and(Clause more) {
    return new Difference(clause.and(more), rivals);
  }

  Difference without(Clause rival) {
    Set<Clause> all = new LinkedHashSet<>(rivals);
    all.add(rival);
    return new Difference(clause, all);
  }

  /** Those that a value of the type might satisfy. */
  List<Clause> rivals(JsonType type) {
    return rivals.stream().filter(rival -> Constants.mayHave(rival, type)).toList();
  }
}
