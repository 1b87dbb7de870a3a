package dev.baton.text.schema;

import dev.baton.protocol.grammar.Grammar;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Makes terms in a normal form, in which each has finitely many derivatives. */
final class Terms {
  private static final int MAX_HEIGHT = 200;
  private static final int STEPS_PER_TERM = 6;

  final Term nothing;
  final Term empty;
  final Term start;

  /** Any one character. */
  final Term any;

  /** Any string. */
  final Term all;

  private final Map<Term.Form, Term> known = new HashMap<>();
  private final Budget budget;

  Terms(Budget budget) {
    this.budget = budget;
    nothing = constant(new Term.Or(List.of()), known);
    empty = constant(new Term.Empty(), known);
    start = constant(new Term.Start(), known);
    any = constant(new Term.Chars(CodePoints.ALL), known);
    all = constant(new Term.Repeat(any, 0, Grammar.UNBOUNDED), known);
  }

  Term chars(CodePoints set) {
    budget.spend(set.flips().length);
    return set.isEmpty() ? nothing : of(new Term.Chars(set));
  }

  Term text(String text) {
    budget.spend(text.length());
    return concat(
        text.codePoints()
            .mapToObj(point -> chars(CodePoints.range(point, point)))
            .toArray(Term[]::new));
  }

  Term concat(Term... parts) {
    Term tail = empty;
    for (Term head : Arrays.asList(parts).reversed()) {
      if (head.equals(nothing)) {
        return nothing;
      }
      if (!head.equals(empty)) {
        tail = tail.equals(empty) ? head : of(new Term.Concat(head, tail));
      }
    }
    return tail;
  }

  Term repeat(Term body, int least, int most) {
    if (least > most) {
      return nothing;
    }
    return most == 0 ? empty : of(new Term.Repeat(body, body.hasEmpty(false) ? 0 : least, most));
  }

  Term optional(Term body) {
    return or(body, empty);
  }

  Term or(Term... parts) {
    List<Term> flat =
        flatten(parts, part -> part.form instanceof Term.Or or ? or.parts() : List.of(part));
    if (flat.contains(all)) {
      return all;
    }
    return flat.size() == 1 ? flat.getFirst() : of(new Term.Or(flat));
  }

  Term and(Term... parts) {
    List<Term> flat =
        flatten(parts, part -> part.form instanceof Term.And and ? and.parts() : List.of(part));
    flat.remove(all);
    if (flat.contains(nothing)) {
      return nothing;
    }
    return flat.isEmpty() ? all : flat.size() == 1 ? flat.getFirst() : of(new Term.And(flat));
  }

  Term not(Term body) {
    if (body.equals(all) || body.equals(nothing)) {
      return body.equals(all) ? nothing : all;
    }
    return body.form instanceof Term.Not(Term inner) ? inner : of(new Term.Not(body));
  }

  Term of(Term.Form form) {
    budget.spend(known.containsKey(form) ? 1 : STEPS_PER_TERM);
    Term term = constant(form, known);
    if (term.height > MAX_HEIGHT) {
      throw budget.refusal("is too complex to compile");
    }
    return term;
  }

  private static Term constant(Term.Form form, Map<Term.Form, Term> known) {
    return known.computeIfAbsent(form, _ -> new Term(form, known.size()));
  }

  private List<Term> flatten(Term[] parts, Function<Term, List<Term>> members) {
    Set<Term> flat = new TreeSet<>(Comparator.comparingInt(term -> term.id));
    for (Term part : parts) {
      flat.addAll(members.apply(part));
    }
    budget.spend(flat.size());
    return new ArrayList<>(flat);
  }
}
