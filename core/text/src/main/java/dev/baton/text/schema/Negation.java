package dev.baton.text.schema;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Turns what {@code not}, {@code oneOf} and {@code if} exclude into rivals, and escapes those. */
final class Negation {
  /** Of more rivals than this, one member fails none, one or all. */
  private static final int MAX_COMBINED = 3;

  /** A way to write a member, and the rivals that its container may still satisfy after it. */
  record Split(Member member, List<Clause> pending) {}

  private enum Fails {
    ALWAYS,
    SOMETIMES,
    NEVER
  }

  private final Disjointness disjointness;
  private final Alternatives exact;
  private final Budget budget;
  private final Map<Member, Fails> known = new HashMap<>();

  Negation(JsonNode document, KeyPatterns patterns, Budget budget) {
    this.budget = budget;
    disjointness = new Disjointness(document, patterns, budget);
    exact = new Alternatives(document, budget, disjointness);
  }

  /** A value in one of the differences is such a member. */
  List<Difference> of(Member member) {
    Clause excluded = Clause.excluding(member.excluded());
    return exact.of(member.schemas()).stream()
        .flatMap(clause -> and(Difference.ANYTHING, clause.and(excluded), 0).stream())
        .toList();
  }

  /** The rivals that an object of the difference might satisfy. */
  List<Clause> objectRivals(Difference objects) {
    return objects.rivals(JsonType.OBJECT).stream()
        .filter(
            rival -> !disjointness.isEmpty(objects.clause().and(rival), Set.of(JsonType.OBJECT)))
        .toList();
  }

  /** Whether a value that satisfies {@code own} might fail one of {@code asked}. */
  boolean mayFail(List<Schema> own, List<Schema> asked) {
    return fails(own, asked) != Fails.NEVER;
  }

  /** The ways to write a member that satisfies {@code own}, of which each rival asks something. */
  List<Split> splits(List<Schema> own, List<Clause> pending, Function<Clause, List<Schema>> asked) {
    List<Clause> left =
        pending.stream().filter(rival -> fails(own, asked.apply(rival)) != Fails.ALWAYS).toList();
    List<Clause> open = left.stream().filter(rival -> mayFail(own, asked.apply(rival))).toList();
    return combinations(open)
        .map(failed -> {
          budget.spend(4 + 4L * left.size());
          return new Split(
              new Member(own, failed.stream().map(asked).toList()),
              left.stream().filter(rival -> !failed.contains(rival)).toList());
        })
        .toList();
  }

  private static Stream<List<Clause>> combinations(List<Clause> rivals) {
    if (rivals.size() > MAX_COMBINED) {
      return Stream.concat(Stream.of(List.of(), rivals), rivals.stream().map(List::of));
    }
    return IntStream.range(0, 1 << rivals.size())
        .mapToObj(bits ->
            IntStream.range(0, rivals.size())
                .filter(index -> (bits >> index & 1) == 1)
                .mapToObj(rivals::get)
                .toList());
  }

  private Fails fails(List<Schema> own, List<Schema> asked) {
    if (asked.isEmpty()) {
      return Fails.NEVER;
    }
    budget.spend(own.size() + asked.size());
    return known.computeIfAbsent(
        new Member(own, List.of(asked)),
        failing -> {
          if (disjointness.isEmpty(Stream.concat(own.stream(), asked.stream()).toList())) {
            return Fails.ALWAYS;
          }
          return of(failing).isEmpty() ? Fails.NEVER : Fails.SOMETIMES;
        });
  }

  private List<Difference> and(Difference base, Clause more, int depth) {
    if (depth > budget.maxDepth()) {
      throw budget.refusal("is in a loop of negations, or too many of them deep");
    }
    List<Difference> found = List.of(base.and(more.positive()));
    for (List<Schema> excluded : more.excluded()) {
      for (Clause rival : disjointness.loose.of(excluded)) {
        found = found.stream().flatMap(values -> without(values, rival, depth).stream()).toList();
      }
    }
    return found;
  }

  /** A value escapes a rival by failing its keywords, or by being what the rival excludes. */
  private List<Difference> without(Difference values, Clause rival, int depth) {
    Clause both = values.clause().and(rival);
    if (disjointness.isEmpty(both, both.types())) {
      return List.of(values);
    }
    budget.spend(values.rivals().size());
    List<Difference> ways = new ArrayList<>();
    if (!values.clause().implies(rival)) {
      ways.add(values.without(rival.positive()));
    }
    for (List<Schema> excluded : rival.excluded()) {
      exact.of(excluded).forEach(clause -> ways.addAll(and(values, clause, depth + 1)));
    }
    return ways;
  }
}
