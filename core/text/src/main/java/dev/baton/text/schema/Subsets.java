package dev.baton.text.schema;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** The items of an array with {@code uniqueItems}: a rule for each set of values already used. */
final class Subsets {
  /** The rules double with each value. */
  static final int MAX_VALUES = 10;

  private final Syntax syntax;
  private final int[] values;
  private final int least;
  private final int most;
  private final Map<Integer, Integer> known = new HashMap<>();

  Subsets(Syntax syntax, List<JsonNode> distinct, int least, int most) {
    this.syntax = syntax;
    this.least = least;
    this.most = most;
    values = distinct.stream().mapToInt(value -> Constants.rule(List.of(value), syntax)).toArray();
  }

  /** At least one more item. {@code used} has a bit for each value. */
  int after(int used) {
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
}
