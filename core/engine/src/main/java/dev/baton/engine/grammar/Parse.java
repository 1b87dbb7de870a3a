package dev.baton.engine.grammar;

import dev.baton.protocol.grammar.Grammar;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Every way in which the text so far fits a grammar. With no stack, it does not fit. */
record Parse(Grammar grammar, List<Frame> stacks) {

  static Parse start(Grammar grammar) {
    return new Parse(grammar, List.of(new Frame(Grammar.ROOT, 0, Frame.END)));
  }

  /** Stacks with equal tops become one, above a fork. */
  static Parse of(Grammar grammar, Collection<Frame> stacks, Credit credit) {
    Map<Long, List<Frame>> byTop = new HashMap<>();
    for (Frame stack : unforked(stacks, credit)) {
      byTop.computeIfAbsent(stack.top(), _ -> new ArrayList<>()).add(stack);
    }
    List<Frame> merged = new ArrayList<>(byTop.size());
    for (List<Frame> alike : byTop.values()) {
      Frame first = alike.getFirst();
      List<Frame> below = alike.stream().map(stack -> stack.below).toList();
      merged.add(
          alike.size() == 1
              ? first
              : new Frame(first.rule, first.done, Frame.either(unforked(below, credit))));
    }
    merged.sort(Comparator.comparingLong(stack -> stack.digest));
    return new Parse(grammar, merged);
  }

  /** About how many frames {@link #of} has made for it. */
  int newFrames() {
    return stacks.stream().mapToInt(stack -> stack.below.ways().size()).sum();
  }

  /** How many frames it keeps alive, counting one for each link to it. */
  int frames(Credit credit) {
    Set<Frame> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Frame> open = new ArrayDeque<>(stacks);
    int links = 0;
    for (; !open.isEmpty(); links++) {
      credit.spend(1);
      Frame frame = open.pop();
      if (seen.add(frame)) {
        open.addAll(frame.isFork() ? frame.ways() : List.of(frame.below));
      }
    }
    return links;
  }

  /**
   * Opens rules until each stack wants a byte or is {@link Frame#END}. Every stack on the way is
   * added to {@code seen}.
   */
  List<Frame> expand(Set<Frame> seen, Credit credit) {
    List<Frame> ready = new ArrayList<>();
    Deque<Frame> open = new ArrayDeque<>(stacks);
    while (!open.isEmpty()) {
      Frame top = open.pop();
      credit.spend(2);
      if (!seen.add(top)) {
        continue;
      }
      if (top.isFork()) {
        open.addAll(top.ways());
      } else if (top.equals(Frame.END) || !open(top, open)) {
        ready.add(top);
      }
      if (seen.size() > Grammar.MAX_WORDS / 2) {
        throw new GrammarException("a rule of the grammar begins with itself");
      }
    }
    return ready;
  }

  private static Set<Frame> unforked(Collection<Frame> stacks, Credit credit) {
    Set<Frame> ways = new HashSet<>();
    for (Frame stack : stacks) {
      credit.spend(2 * stack.ways().size());
      ways.addAll(stack.ways());
    }
    return ways;
  }

  /** Pushes what the top rule may begin with, unless that is a byte. */
  private boolean open(Frame top, Deque<Frame> open) {
    int rule = top.rule;
    int arity = grammar.arity(rule);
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
        for (int index = 0; index < arity; index++) {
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
