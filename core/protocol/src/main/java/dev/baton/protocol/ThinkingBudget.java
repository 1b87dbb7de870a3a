package dev.baton.protocol;

import java.util.List;

/**
 * Limits each thought in an answer. Once a thought has used its budget, the engine forces the
 * closing tokens, one for each step, as soon as a grammar allows them. Only the tokens after {@link
 * Generation#promptLength} are read, so every attempt carries the same value.
 *
 * @param maxTokens how many tokens a thought may hold, without those that open and close it
 * @param opening the tokens, in order, that open a thought; empty if only the prompt can
 * @param closing the tokens, in order, that close a thought
 * @param startsOpen whether the prompt left a thought open
 */
public record ThinkingBudget(
    int maxTokens, List<Integer> opening, List<Integer> closing, boolean startsOpen) {

  /** Far above any model's markers. The engine compares them with an answer at every step. */
  public static final int MAX_MARKER_TOKENS = 64;

  public ThinkingBudget {
    opening = List.copyOf(opening);
    closing = List.copyOf(closing);
    if (maxTokens < 0) {
      throw new IllegalArgumentException("a thinking budget must not be negative");
    }
    if (closing.isEmpty() || Math.max(opening.size(), closing.size()) > MAX_MARKER_TOKENS) {
      throw new IllegalArgumentException(
          "a thought needs a token that closes it, and its markers may have %d tokens each"
              .formatted(MAX_MARKER_TOKENS));
    }
  }
}
