package dev.baton.engine;

import dev.baton.protocol.ThinkingBudget;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Follows an answer into and out of its thoughts: a function of its tokens alone. */
final class ThoughtTracker {
  private final ThinkingBudget budget;
  private boolean open;

  /** Where the last marker ends, or else the prompt. No marker begins before it. */
  private int since;

  /** Tokens [0, seen) have been read. */
  private int seen;

  ThoughtTracker(ThinkingBudget budget, int promptLength) {
    this(budget, budget.startsOpen(), promptLength, promptLength);
  }

  private ThoughtTracker(ThinkingBudget budget, boolean open, int since, int seen) {
    this.budget = budget;
    this.open = open;
    this.since = since;
    this.seen = seen;
  }

  ThoughtTracker fork() {
    return new ThoughtTracker(budget, open, since, seen);
  }

  /** The closing token that is due after tokens [0, position), if a thought has used its budget. */
  OptionalInt due(int[] tokens, int position) {
    while (seen < position) {
      seen++;
      List<Integer> marker = open ? budget.closing() : budget.opening();
      if (!marker.isEmpty() && endsWith(tokens, marker)) {
        open = !open;
        since = seen;
      }
    }
    if (!open || seen - since < budget.maxTokens()) {
      return OptionalInt.empty();
    }
    int written = budget.closing().size() - 1;
    while (!endsWith(tokens, budget.closing().subList(0, written))) {
      written--;
    }
    return OptionalInt.of(budget.closing().get(written));
  }

  private boolean endsWith(int[] tokens, List<Integer> marker) {
    int start = seen - marker.size();
    return start >= since
        && IntStream.range(0, marker.size()).allMatch(i -> tokens[start + i] == marker.get(i));
  }
}
