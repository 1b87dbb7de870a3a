package dev.baton.text.schema;

import dev.baton.protocol.grammar.Rules;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.ToIntFunction;

/** Turns terms into rules: a deterministic automaton, with a rule for each derivative. */
final class Automata {
  private final Rules rules;
  private final Derivatives derivatives;
  private final ToIntFunction<CodePoints> spelling;
  private final Map<Term, Integer> states = new HashMap<>();
  private final Queue<Term> undefined = new ArrayDeque<>();

  /** {@code spelling} gives the rule for one character of a set. */
  Automata(Rules rules, Derivatives derivatives, ToIntFunction<CodePoints> spelling) {
    this.rules = rules;
    this.derivatives = derivatives;
    this.spelling = spelling;
  }

  int matching(Term term) {
    int first = alternatives(term, true);
    while (!undefined.isEmpty()) {
      Term next = undefined.remove();
      rules.define(state(next), alternatives(next, false));
    }
    return first;
  }

  private int alternatives(Term term, boolean atStart) {
    List<Integer> ways = new ArrayList<>();
    if (term.hasEmpty(atStart)) {
      ways.add(rules.sequence());
    }
    derivatives
        .edges(term, atStart)
        .forEach((rest, set) -> ways.add(rules.sequence(spelling.applyAsInt(set), state(rest))));
    return rules.choice(ways);
  }

  private int state(Term term) {
    return states.computeIfAbsent(
        term,
        _ -> {
          undefined.add(term);
          return rules.declare();
        });
  }
}
