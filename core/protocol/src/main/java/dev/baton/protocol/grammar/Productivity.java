package dev.baton.protocol.grammar;

import dev.baton.protocol.grammar.Grammar.Kind;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Queue;

/** Finds the rules that match some text, in time linear in the grammar's size. */
final class Productivity {
  private static final int NO_USE = 0;

  private Productivity() {}

  /** How many of a rule's first operands are rules. */
  static int references(int[] words, int rule) {
    return switch (Kind.of(words[rule])) {
      case TEXT, RANGE -> 0;
      case SEQUENCE, CHOICE -> words[rule + 1];
      case REPEAT -> 1;
    };
  }

  /** {@code words} holds well-formed rules in [0, length). */
  static BitSet of(int[] words, int length) {
    // A use is the offset of an operand. The uses of each rule form a linked list.
    int[] firstUse = new int[length];
    int[] nextUse = new int[length];
    int[] user = new int[length];
    int[] missing = new int[length];
    Queue<Integer> found = new ArrayDeque<>();
    for (int rule = 0; rule < length; rule += Grammar.HEADER_WORDS + words[rule + 1]) {
      int first = rule + Grammar.HEADER_WORDS;
      int references = references(words, rule);
      for (int use = first; use < first + references; use++) {
        nextUse[use] = firstUse[words[use]];
        firstUse[words[use]] = use;
        user[use] = rule;
      }
      missing[rule] =
          switch (Kind.of(words[rule])) {
            case TEXT, RANGE, SEQUENCE -> references;
            case CHOICE -> 1;
            case REPEAT -> Math.min(1, words[first + 1]);
          };
      if (missing[rule] == 0) {
        found.add(rule);
      }
    }
    BitSet productive = new BitSet();
    while (!found.isEmpty()) {
      int rule = found.remove();
      productive.set(rule);
      for (int use = firstUse[rule]; use != NO_USE; use = nextUse[use]) {
        if (--missing[user[use]] == 0) {
          found.add(user[use]);
        }
      }
    }
    return productive;
  }
}
