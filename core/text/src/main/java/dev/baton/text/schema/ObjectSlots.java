package dev.baton.text.schema;

import dev.baton.protocol.grammar.Grammar;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * An object: its named properties in their order, then {@link OtherProperties}. It escapes a rival
 * by leaving out what that requires, by a value that it forbids, or by its number of properties.
 */
final class ObjectSlots implements Slots {
  private final Scope scope;
  private final Notation notation;
  private final Clause clause;
  private final List<Clause> rivals;
  private final Set<String> required;
  private final Term keys;
  private final List<String> names;

  /** The names from this slot on are only a rival's, and are written only to escape it. */
  private final int foreign;

  private final OtherProperties others;
  private final int least;
  private final int most;

  /** Counts above this one are not told apart. */
  private final int counted;

  private final Map<Clause, Integer> lastChances = new HashMap<>();

  ObjectSlots(Scope scope, Difference objects, Notation notation) {
    this.notation = notation;
    this.scope = scope;
    clause = objects.clause();
    rivals = scope.negation().objectRivals(objects);
    required = clause.required();
    keys = scope.scalars().keys(clause);
    least = clause.least("minProperties");
    most = clause.most("maxProperties");
    Set<String> all = clause.names();
    Set<String> taken = new LinkedHashSet<>(all);
    rivals.forEach(rival -> taken.addAll(rival.names()));
    others = new OtherProperties(scope, clause, rivals, keys, taken);
    taken.stream().filter(others::mayBeNamed).forEach(all::add);
    foreign = all.size();
    for (Clause rival : rivals) {
      if (all.containsAll(rival.required())) {
        rival.names().stream().filter(name -> isWayOut(rival, name)).forEach(all::add);
      }
    }
    names = List.copyOf(all);
    counted =
        IntStream.concat(
                IntStream.of(least, most <= names.size() ? most : 0),
                rivals.stream().mapToInt(ObjectSlots::greatestCount))
            .max()
            .orElseThrow();
  }

  int rule() {
    if (least <= most && least > names.size() + 1 && others.areAllowed()) {
      throw clause
          .with("minProperties")
          .getFirst()
          .refusal("minProperties", "is not supported above the number of named properties plus 1");
    }
    List<Clause> pending =
        rivals.stream().filter(rival -> names.containsAll(rival.required())).toList();
    Rest members = inside(scope.syntax(), notation.separator(), pending);
    return notation.object(members.members(), members.mayEnd());
  }

  @Override
  public int size() {
    return names.size();
  }

  @Override
  public List<Move> moves(int slot, State state) {
    String name = names.get(slot);
    List<Move> moves = new ArrayList<>();
    if (state.count() < most && scope.syntax().derivatives.matches(keys, name)) {
      int count = Math.min(counted, state.count() + 1);
      for (Negation.Split split :
          scope
              .negation()
              .splits(asked(clause, name), state.pending(), rival -> asked(rival, name))) {
        if (slot < foreign || split.pending().size() < state.pending().size()) {
          moves.add(
              new Fill(
                  () -> notation.member(notation.key(name), split.member()),
                  new State(split.pending(), count)));
        }
      }
    }
    if (!required.contains(name)) {
      List<Clause> left =
          state.pending().stream().filter(rival -> !rival.required().contains(name)).toList();
      moves.add(new Skip(new State(left, state.count())));
    }
    moves.removeIf(
        move -> move.next().pending().stream().anyMatch(rival -> lastChance(rival) <= slot));
    return moves;
  }

  /** Other keys may repeat, so together they are sure to count only as one. */
  @Override
  public Rest tail(State state) {
    int count = state.count();
    boolean mayEnd =
        count >= least
            && state.pending().stream()
                .allMatch(rival ->
                    count < rival.least("minProperties") || count > rival.most("maxProperties"));
    int room =
        most == Grammar.UNBOUNDED ? most : most - (most <= names.size() ? count : names.size());
    List<Clause> pending =
        state.pending().stream().filter(rival -> count < rival.most("maxProperties")).toList();
    int nothing = scope.syntax().rules.choice();
    int other = room > 0 && count + 1 >= least ? others.member(pending, notation) : nothing;
    return new Rest(
        other == nothing
            ? nothing
            : Slots.several(scope.syntax().rules, notation.separator(), other, 1, room),
        mayEnd);
  }

  private List<Schema> asked(Clause asker, String name) {
    return scope.patterns().property(asker, name);
  }

  /** Whether the rival forbids the name, or leaving a property out cannot escape it. */
  private boolean isWayOut(Clause rival, String name) {
    return asked(rival, name).stream().anyMatch(Schema::isFalse)
        || required.containsAll(rival.required());
  }

  /** The last slot that can escape the rival. The tail counts as one. */
  private int lastChance(Clause rival) {
    return lastChances.computeIfAbsent(
        rival,
        _ -> {
          if (greatestCount(rival) > 0 || others.mayEscape(rival)) {
            return names.size();
          }
          Set<String> needed = rival.required();
          needed.removeAll(required);
          int slot = names.size() - 1;
          while (slot >= 0
              && !needed.contains(names.get(slot))
              && !scope
                  .negation()
                  .mayFail(asked(clause, names.get(slot)), asked(rival, names.get(slot)))) {
            slot--;
          }
          return slot;
        });
  }

  /** The least count from which the rival treats all counts alike. */
  private static int greatestCount(Clause rival) {
    int most = rival.most("maxProperties");
    return Math.max(rival.least("minProperties"), most == Grammar.UNBOUNDED ? 0 : most + 1);
  }
}
