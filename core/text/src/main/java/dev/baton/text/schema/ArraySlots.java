package dev.baton.text.schema;

import dev.baton.protocol.grammar.Grammar;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * An array. A tuple is written whole and with nothing after it, unless the schema speaks of that.
 * The items that {@code contains} asks for come next. It escapes a rival by its length, or by an
 * item up to the first that follows the tuples.
 */
final class ArraySlots implements Slots {
  private static final State ENDED = new State(List.of(), -1);

  private final Scope scope;
  private final Clause clause;
  private final List<Clause> rivals;
  private final List<Schema> contained;
  private final int tuple;
  private final int least;
  private final int most;

  ArraySlots(Scope scope, Difference arrays) {
    this.scope = scope;
    clause = arrays.clause();
    rivals = arrays.rivals(JsonType.ARRAY);
    contained = clause.with("contains").stream().map(schema -> schema.child("contains")).toList();
    tuple = tupleSize(clause);
    int limit = clause.most("maxItems");
    least =
        Math.max(
            clause.has("minItems") ? clause.least("minItems") : Math.min(tuple, limit),
            contained.isEmpty() ? 0 : tuple + contained.size());
    most =
        tuple > 0 && item(clause, tuple).isEmpty()
            ? Math.min(limit, Math.max(tuple, least))
            : limit;
  }

  int rule() {
    for (Schema schema : clause.with("uniqueItems")) {
      if (schema.get("uniqueItems").asBoolean() && most > 1 && least <= most) {
        return scope
            .scalars()
            .listed(item(clause, 0))
            .filter(_ -> size() == 0)
            .map(values -> Subsets.rule(scope.syntax(), values, least, most))
            .orElseThrow(() ->
                schema.refusal(
                    "uniqueItems",
                    "is supported only for items from an enum; use a list in place of a set"));
      }
    }
    return array(scope.syntax(), rivals);
  }

  @Override
  public int size() {
    int told =
        rivals.stream().mapToInt(rival -> 1 + Math.max(tuple, tupleSize(rival))).max().orElse(0);
    return Math.max(told, tuple + contained.size());
  }

  @Override
  public List<Move> moves(int slot, State state) {
    List<Move> moves = new ArrayList<>();
    if (mayEnd(state)) {
      moves.add(new Skip(ENDED));
    }
    if (!state.equals(ENDED) && slot < most) {
      List<Schema> own = item(clause, slot);
      if (slot >= tuple && slot < tuple + contained.size()) {
        own.add(contained.get(slot - tuple));
      }
      for (Negation.Split split :
          scope.negation().splits(own, state.pending(), rival -> item(rival, slot))) {
        moves.add(
            new Fill(
                () -> scope.values().applyAsInt(split.member()),
                new State(split.pending(), slot + 1)));
      }
    }
    return moves;
  }

  /** The lengths in the gaps between those of the rivals. */
  @Override
  public Rest tail(State state) {
    List<Integer> ways = new ArrayList<>();
    if (!state.equals(ENDED)) {
      long from = Math.max(least, state.count() + 1);
      for (Clause rival :
          state.pending().stream().sorted(Comparator.comparingInt(ArraySlots::shortest)).toList()) {
        addLengths(from, Math.min(most, shortest(rival) - 1), ways);
        from = Math.max(from, rival.most("maxItems") + 1L);
      }
      addLengths(from, most, ways);
    }
    return new Rest(scope.syntax().rules.choice(ways), mayEnd(state));
  }

  private void addLengths(long from, int to, List<Integer> ways) {
    if (from <= to) {
      int item = scope.values().applyAsInt(new Member(item(clause, size())));
      ways.add(
          Slots.several(
              scope.syntax().rules,
              scope.syntax().comma,
              item,
              (int) from - size(),
              to == Grammar.UNBOUNDED ? to : to - size()));
    }
  }

  private boolean mayEnd(State state) {
    int count = state.count();
    return state.equals(ENDED)
        || (count >= least
            && count <= most
            && state.pending().stream()
                .allMatch(rival -> count < shortest(rival) || count > rival.most("maxItems")));
  }

  private static int shortest(Clause rival) {
    return Math.max(rival.least("minItems"), rival.has("contains") ? 1 : 0);
  }

  private List<Schema> item(Clause asker, int index) {
    scope.syntax().budget.spend(asker.weight());
    List<Schema> found = new ArrayList<>();
    for (Schema schema : asker.schemas()) {
      String rest = schema.get("items").isArray() ? "additionalItems" : "items";
      if (index < tuple(schema).node().size()) {
        found.add(tuple(schema).child(index));
      } else if (schema.has(rest)) {
        found.add(schema.child(rest));
      }
    }
    return found;
  }

  private static int tupleSize(Clause clause) {
    return clause.schemas().stream()
        .mapToInt(schema -> tuple(schema).node().size())
        .max()
        .orElse(0);
  }

  /** Up to draft 2019-09 a tuple is a list under {@code items}. */
  private static Schema tuple(Schema schema) {
    if (schema.get("items").isArray() && schema.has("prefixItems")) {
      throw schema.refusal("items", "must not be a list beside prefixItems");
    }
    return schema.child(schema.get("items").isArray() ? "items" : "prefixItems");
  }
}
