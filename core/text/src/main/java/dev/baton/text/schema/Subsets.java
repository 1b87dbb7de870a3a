package dev.baton.text.schema;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** An array with {@code uniqueItems}, whose items come from a list. */
final class Subsets {
  /** Up to this many may come in any order, with a rule for each set of values already used. */
  private static final int MAX_UNORDERED = 10;

  private final Syntax syntax;
  private final int[] values;
  private final int least;
  private final int most;
  private final Map<Integer, Integer> known = new HashMap<>();

  private Subsets(Syntax syntax, int[] values, int least, int most) {
    this.syntax = syntax;
    this.values = values;
    this.least = least;
    this.most = most;
  }

  static int rule(Syntax syntax, List<JsonNode> distinct, int least, int most) {
    int[] values =
        distinct.stream().mapToInt(value -> Constants.rule(List.of(value), syntax)).toArray();
    return values.length > MAX_UNORDERED
        ? new InOrder(syntax, values, least, most).array(syntax, List.of())
        : syntax.enclosed("[", new Subsets(syntax, values, least, most).after(0), least == 0, "]");
  }

  /** At least one more item. {@code used} has a bit for each value. */
  private int after(int used) {
    Integer rule = known.get(used);
    if (rule == null) {
      syntax.budget.spend(8L * values.length);
      List<Integer> ways = new ArrayList<>();
      for (int index = 0; index < values.length; index++) {
        if ((used & (1 << index)) == 0) {
          ways.add(syntax.rules.sequence(values[index], rest(used | (1 << index))));
        }
      }
      rule = syntax.rules.choice(ways);
      known.put(used, rule);
    }
    return rule;
  }

  private int rest(int used) {
    int count = Integer.bitCount(used);
    int more =
        count == most ? syntax.rules.choice() : syntax.rules.sequence(syntax.comma, after(used));
    return count < least ? more : syntax.rules.optional(more);
  }

  private record InOrder(Syntax syntax, int[] values, int least, int most) implements Slots {
    @Override
    public int size() {
      return values.length;
    }

    @Override
    public List<Move> moves(int slot, State state) {
      int count = Math.min(state.count() + 1, most < values.length ? most : least);
      return state.count() == most
          ? List.of(new Skip(state))
          : List.of(new Fill(() -> values[slot], new State(List.of(), count)), new Skip(state));
    }

    @Override
    public Rest tail(State state) {
      return new Rest(syntax.rules.choice(), state.count() >= least);
    }
  }
}
