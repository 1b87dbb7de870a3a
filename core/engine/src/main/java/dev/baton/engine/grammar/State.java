package dev.baton.engine.grammar;

import dev.baton.engine.backend.TokenMask;
import dev.baton.protocol.grammar.Grammar;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A parse and what has been worked out about it. Only {@link Grammars} keeps one across tokens. */
final class State {
  static final int BYTES = 256;

  final Parse parse;
  final boolean fits;
  final boolean mayEnd;

  /** Stacks whose top wants a byte. */
  final List<Frame> wanting;

  /** About how many frames were made for {@link #wanting}. */
  final int opened;

  /** By byte, and null until it is first needed. */
  final @Nullable State[] next = new State[BYTES];

  /** By {@link Alphabet}: where all of its characters lead, if that is known to be one state. */
  final @Nullable State[] afterAny = new State[Alphabet.values().length];

  /** The tokens whose bytes may follow, or null until it is first needed. */
  @Nullable TokenMask mask;

  State(Parse parse, Credit credit) {
    this.parse = parse;
    fits = !parse.stacks().isEmpty();
    Set<Frame> seen = new HashSet<>();
    wanting = parse.expand(seen, credit);
    opened = seen.size();
    mayEnd = wanting.remove(Frame.END);
  }

  /** Sets {@link #next} for this byte, and for its neighbours that every stack treats alike. */
  State follow(int value, Function<Parse, State> states, Credit credit) {
    Grammar grammar = parse.grammar();
    List<Frame> stacks = new ArrayList<>();
    int from = 0;
    int to = BYTES;
    credit.spend(1 + wanting.size() / 4);
    for (Frame top : wanting) {
      boolean isText = grammar.kind(top.rule) == Grammar.Kind.TEXT;
      int least = grammar.operand(top.rule, top.done);
      int greatest = isText ? least : grammar.operand(top.rule, 1);
      if (value < least) {
        to = Math.min(to, least);
      } else if (value > greatest) {
        from = Math.max(from, greatest + 1);
      } else {
        from = Math.max(from, least);
        to = Math.min(to, greatest + 1);

        stacks.add(isText ? top.advanced(grammar.arity(top.rule)) : top.below);
      }
    }
    State state = states.apply(Parse.of(grammar, stacks, credit));
    Arrays.fill(next, from, to, state);
    return state;
  }
}
