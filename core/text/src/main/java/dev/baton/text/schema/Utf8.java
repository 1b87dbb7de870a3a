package dev.baton.text.schema;

import dev.baton.protocol.grammar.Rules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The rule for one character of a set in well-formed UTF-8: no surrogate, nothing overlong. */
final class Utf8 {
  private static final int TAIL_BITS = 6;
  private static final int TAIL_MARK = 0x80;
  private static final int NO_RULE = -1;

  /** The characters of one length, whose first byte is {@code mark} plus one of {@code leads}. */
  private record Length(CodePoints characters, int tails, int mark, int leads) {}

  private static final List<Length> LENGTHS =
      List.of(
          new Length(CodePoints.range(0, 0x7f), 0, 0, 128),
          new Length(CodePoints.range(0x80, 0x7ff), 1, 0xc0, 32),
          new Length(
              CodePoints.range(0x800, 0xd7ff).union(CodePoints.range(0xe000, 0xffff)), 2, 0xe0, 16),
          new Length(CodePoints.range(0x10000, Character.MAX_CODE_POINT), 3, 0xf0, 8));

  private final Rules rules;
  private final Budget budget;
  private final Map<CodePoints, Integer> known = new HashMap<>();
  private final Map<CodePoints, Integer> knownOfOneLength = new HashMap<>();

  Utf8(Rules rules, Budget budget) {
    this.rules = rules;
    this.budget = budget;
  }

  int oneOf(CodePoints set) {
    return known.computeIfAbsent(set, this::spell);
  }

  private int spell(CodePoints set) {
    List<Integer> ways = new ArrayList<>();
    for (Length length : LENGTHS) {
      CodePoints some = set.intersection(length.characters);
      if (!some.isEmpty()) {
        ways.add(
            knownOfOneLength.computeIfAbsent(
                some, _ -> branch(some, 0, length.tails, length.mark, length.leads)));
      }
    }
    return rules.choice(ways);
  }

  /**
   * One of {@code count} bytes from {@code mark} up, then its tails, for the characters from {@code
   * base}.
   */
  private int branch(CodePoints set, int base, int tails, int mark, int count) {
    budget.spend(count);
    int span = 1 << (TAIL_BITS * tails);
    int whole =
        tails == 0 ? rules.sequence() : rules.repeat(rules.range(TAIL_MARK, 0xbf), tails, tails);
    int[] rest = new int[count];
    for (int digit = 0; digit < count; digit++) {
      int first = base + digit * span;
      if (set.isUniform(first, first + span - 1)) {
        rest[digit] = set.contains(first) ? whole : NO_RULE;
      } else {
        rest[digit] = branch(set, first, tails - 1, TAIL_MARK, 1 << TAIL_BITS);
      }
    }
    List<Integer> ways = new ArrayList<>();
    for (int from = 0, to = 1; to <= count; to++) {
      if (to == count || rest[to] != rest[from]) {
        if (rest[from] != NO_RULE) {
          int lead = rules.range(mark + from, mark + to - 1);
          ways.add(tails == 0 ? lead : rules.sequence(lead, rest[from]));
        }
        from = to;
      }
    }
    return rules.choice(ways);
  }
}
