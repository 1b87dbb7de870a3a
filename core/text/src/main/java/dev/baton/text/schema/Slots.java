package dev.baton.text.schema;

import static java.util.Objects.requireNonNull;

import dev.baton.protocol.grammar.Grammar;
import dev.baton.protocol.grammar.Rules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;

/**
 * The inside of an array or an object: slots in a fixed order, each filled or skipped, and then a
 * tail. It has a rule for each state in which a slot can be reached.
 */
interface Slots {
  /**
   * What the earlier slots have left behind.
   *
   * @param pending the rivals that the container may still satisfy
   * @param count of the members so far, as far as it matters
   */
  record State(List<Clause> pending, int count) {}

  sealed interface Move {
    State next();
  }

  /** The member's rule is made only if the container can be finished after it. */
  record Fill(IntSupplier member, State next) implements Move {}

  record Skip(State next) implements Move {}

  /**
   * The members from a slot on.
   *
   * @param members the rule for one or more, with their separators
   * @param mayEnd whether there may be none
   */
  record Rest(int members, boolean mayEnd) {}

  int size();

  List<Move> moves(int slot, State state);

  /** What may follow the last slot. */
  Rest tail(State state);

  default Rest inside(Syntax syntax, int separator, List<Clause> rivals) {
    State start = new State(rivals, 0);
    List<Map<State, List<Move>>> layers = new ArrayList<>();
    List<State> reached = List.of(start);
    for (int slot = 0; slot < size(); slot++) {
      Map<State, List<Move>> layer = new LinkedHashMap<>();
      for (State state : reached) {
        syntax.budget.spend(8 + 4L * state.pending.size());
        layer.put(state, moves(slot, state));
      }
      layers.add(layer);
      reached = layer.values().stream().flatMap(List::stream).map(Move::next).distinct().toList();
    }
    Map<State, Rest> rests = new HashMap<>();
    reached.forEach(state -> rests.put(state, tail(state)));
    for (Map<State, List<Move>> layer : layers.reversed()) {
      Map<State, Rest> later = Map.copyOf(rests);
      layer.forEach(
          (state, moves) -> rests.put(state, join(syntax.rules, separator, moves, later)));
      rests.keySet().retainAll(layer.keySet());
    }
    return requireNonNull(rests.get(start));
  }

  default int array(Syntax syntax, List<Clause> rivals) {
    Rest items = inside(syntax, syntax.comma, rivals);
    return syntax.enclosed("[", items.members, items.mayEnd, "]");
  }

  /** From {@code least} to {@code most} members, and at least one. */
  static int several(Rules rules, int separator, int member, int least, int most) {
    int more =
        rules.repeat(
            rules.sequence(separator, member),
            Math.max(0, least - 1),
            most == Grammar.UNBOUNDED ? most : most - 1);
    return rules.sequence(member, more);
  }

  private static Rest join(Rules rules, int separator, List<Move> moves, Map<State, Rest> later) {
    int nothing = rules.choice();
    List<Integer> ways = new ArrayList<>();
    boolean mayEnd = false;
    for (Move move : moves) {
      Rest rest = requireNonNull(later.get(move.next()));
      if (move instanceof Fill fill && (rest.mayEnd || rest.members != nothing)) {
        int more = rules.sequence(separator, rest.members);
        ways.add(rules.sequence(fill.member.getAsInt(), rest.mayEnd ? rules.optional(more) : more));
      } else if (move instanceof Skip) {
        ways.add(rest.members);
        mayEnd = rest.mayEnd;
      }
    }
    ways.removeIf(way -> way == nothing);
    return new Rest(rules.choice(ways), mayEnd);
  }
}
