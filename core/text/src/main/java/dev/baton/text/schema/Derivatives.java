package dev.baton.text.schema;

import dev.baton.protocol.grammar.Grammar;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Brzozowski's derivatives: what may follow each first character of a term. */
final class Derivatives {
  /** From this code point up to the next step's, {@code rest} must follow. */
  record Step(int from, Term rest) {}

  private record Key(Term term, boolean atStart) {}

  private final Terms terms;
  private final Budget budget;
  private final Map<Key, List<Step>> known = new HashMap<>();

  Derivatives(Terms terms, Budget budget) {
    this.terms = terms;
    this.budget = budget;
  }

  boolean matches(Term term, String text) {
    Term rest = term;
    boolean atStart = true;
    for (int point : text.codePoints().toArray()) {
      List<Step> steps = of(rest, atStart);
      int found =
          Collections.binarySearch(
              steps, new Step(point, rest), Comparator.comparingInt(Step::from));
      rest = steps.get(found >= 0 ? found : ~found - 1).rest;
      atStart = false;
      budget.spend(1);
    }
    return rest.hasEmpty(atStart);
  }

  boolean matchesSomething(Term term) {
    Deque<Term> open = new ArrayDeque<>(edges(term, true).keySet());
    Set<Term> seen = new HashSet<>(open);
    while (!open.isEmpty() && !open.getFirst().hasEmpty(false)) {
      edges(open.pop(), false).keySet().stream().filter(seen::add).forEach(open::push);
    }
    return term.hasEmpty(true) || !open.isEmpty();
  }

  /** The characters that lead to each derivative, but for those that lead to nothing. */
  Map<Term, CodePoints> edges(Term term, boolean atStart) {
    List<Step> steps = of(term, atStart);
    budget.spend(steps.size());
    Map<Term, IntStream.Builder> flips = new LinkedHashMap<>();
    for (int index = 0; index < steps.size(); index++) {
      flips
          .computeIfAbsent(steps.get(index).rest, _ -> IntStream.builder())
          .add(steps.get(index).from)
          .add(end(steps, index));
    }
    flips.remove(terms.nothing);
    Map<Term, CodePoints> edges = new LinkedHashMap<>();
    flips.forEach((rest, points) -> edges.put(rest, new CodePoints(points.build().toArray())));
    return edges;
  }

  private List<Step> of(Term term, boolean atStart) {
    Key key = new Key(term, atStart);
    List<Step> steps = known.get(key);
    if (steps == null) {
      steps = derive(term, atStart);
      budget.spend(2 + steps.size());
      known.put(key, steps);
    }
    return steps;
  }

  private List<Step> derive(Term term, boolean atStart) {
    return switch (term.form) {
      case Term.Empty _, Term.Start _ -> always(terms.nothing);
      case Term.Chars(CodePoints set) ->
          steps(set.flips(), point -> set.contains(point) ? terms.empty : terms.nothing);
      case Term.Concat(Term head, Term tail) -> {
        List<Step> within = map(of(head, atStart), rest -> terms.concat(rest, tail));
        yield head.hasEmpty(atStart) ? merge(within, of(tail, atStart), terms::or) : within;
      }
      case Term.Repeat(Term body, int least, int most) -> {
        Term fewer =
            terms.repeat(body, Math.max(0, least - 1), most == Grammar.UNBOUNDED ? most : most - 1);
        yield map(of(body, atStart), rest -> terms.concat(rest, fewer));
      }
      case Term.Or(List<Term> parts) -> fold(parts, atStart, terms.nothing, terms::or);
      case Term.And(List<Term> parts) -> fold(parts, atStart, terms.all, terms::and);
      case Term.Not(Term body) -> map(of(body, atStart), terms::not);
      case Term.Multiple(int divisor, int remainder) ->
          steps(
              IntStream.rangeClosed('0', '9' + 1).toArray(),
              point ->
                  CodePoints.DIGITS.contains(point)
                      ? terms.of(
                          new Term.Multiple(divisor, (10 * remainder + point - '0') % divisor))
                      : terms.nothing);
    };
  }

  /** By halves, so that a union of many costs little more than their number. */
  private List<Step> fold(List<Term> parts, boolean atStart, Term unit, BinaryOperator<Term> join) {
    int half = parts.size() / 2;
    if (half == 0) {
      return parts.isEmpty() ? always(unit) : of(parts.getFirst(), atStart);
    }
    return merge(
        fold(parts.subList(0, half), atStart, unit, join),
        fold(parts.subList(half, parts.size()), atStart, unit, join),
        join);
  }

  private List<Step> merge(List<Step> left, List<Step> right, BinaryOperator<Term> join) {
    Map<List<Term>, Term> joined = new HashMap<>();
    List<Step> steps = new ArrayList<>();
    int l = 0;
    int r = 0;
    for (int from = 0; from < CodePoints.END; ) {
      List<Term> pair = List.of(left.get(l).rest, right.get(r).rest);
      add(steps, from, joined.computeIfAbsent(pair, _ -> join.apply(pair.get(0), pair.get(1))));
      from = Math.min(end(left, l), end(right, r));
      l += from == end(left, l) ? 1 : 0;
      r += from == end(right, r) ? 1 : 0;
    }
    budget.spend((left.size() + right.size()) / 4);
    return steps;
  }

  private List<Step> map(List<Step> steps, UnaryOperator<Term> change) {
    Map<Term, Term> changed = new HashMap<>();
    List<Step> mapped = new ArrayList<>();
    steps.forEach(step -> add(mapped, step.from, changed.computeIfAbsent(step.rest, change)));
    budget.spend(steps.size() / 4);
    return mapped;
  }

  private static List<Step> steps(int[] changes, Function<Integer, Term> rest) {
    List<Step> steps = new ArrayList<>(always(rest.apply(0)));
    Arrays.stream(changes)
        .filter(point -> point < CodePoints.END)
        .forEach(point -> add(steps, point, rest.apply(point)));
    return steps;
  }

  private static List<Step> always(Term rest) {
    return List.of(new Step(0, rest));
  }

  private static void add(List<Step> steps, int from, Term rest) {
    if (steps.isEmpty() || !steps.getLast().rest.equals(rest)) {
      steps.add(new Step(from, rest));
    }
  }

  private static int end(List<Step> steps, int index) {
    return index + 1 < steps.size() ? steps.get(index + 1).from : CodePoints.END;
  }
}
