package dev.baton.engine.grammar;

import dev.baton.protocol.grammar.Grammar;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/** Every way in which the text so far fits a grammar. With no stack, it does not fit. */
record Parse(Grammar grammar, List<Frame> stacks) {
  /**
   * 256 KiB at worst. Stacks beyond it are dropped, which narrows what may follow but never lets
   * through what the grammar forbids.
   */
  static final int MAX_FRAMES = 8192;

  static Parse start(Grammar grammar) {
    return new Parse(grammar, List.of(new Frame(Grammar.ROOT, 0, Frame.END)));
  }

  static Parse of(Grammar grammar, Collection<Frame> stacks) {
    List<Frame> kept = new ArrayList<>(stacks.size());
    int frames = 0;
    for (Frame stack : stacks) {
      if (frames + stack.depth <= MAX_FRAMES) {
        frames += stack.depth;
        kept.add(stack);
      }
    }
    return new Parse(grammar, kept);
  }

  int frames() {
    int frames = 0;
    for (Frame stack : stacks) {
      frames += stack.depth;
    }
    return frames;
  }

  /**
   * Opens rules until each stack wants a byte or is {@link Frame#END}. The order depends on the
   * parse alone. Every stack on the way is added to {@code seen}.
   */
  List<Frame> expand(Set<Frame> seen, Credit credit) {
    List<Frame> ready = new ArrayList<>();
    Deque<Frame> open = new ArrayDeque<>(stacks);
    while (!open.isEmpty()) {
      Frame top = open.pop();
      if (!seen.add(top)) {
        credit.spend(top.depth);
      } else if (top.depth == 0 || !open(top, open, credit)) {
        ready.add(top);
      }
      if (seen.size() > Grammar.MAX_WORDS / 2) {
        throw new GrammarException("a rule of the grammar begins with itself");
      }
    }
    return ready;
  }

  /** Pushes what the top rule may begin with, unless that is a byte. */
  private boolean open(Frame top, Deque<Frame> open, Credit credit) {
    int rule = top.rule;
    int arity = grammar.arity(rule);
    credit.spend(2);
    switch (grammar.kind(rule)) {
      case TEXT, RANGE -> {
        return false;
      }
      case SEQUENCE ->
          open.push(
              arity == 0
                  ? top.below
                  : new Frame(grammar.operand(rule, top.done), 0, top.advanced(arity)));
      case CHOICE -> {
        credit.spend(arity);
        for (int index = arity - 1; index >= 0; index--) {
          open.push(new Frame(grammar.operand(rule, index), 0, top.below));
        }
      }
      case REPEAT -> {
        boolean enough = top.done >= grammar.operand(rule, 1);
        int most = grammar.operand(rule, 2);
        if (top.done < most) {
          Frame rest = enough && most == Grammar.UNBOUNDED ? top : top.advanced(most);
          open.push(new Frame(grammar.operand(rule, 0), 0, rest));
        }
        if (enough) {
          open.push(top.below);
        }
      }
    }
    return true;
  }
}
