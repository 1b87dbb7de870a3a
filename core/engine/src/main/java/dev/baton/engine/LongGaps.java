package dev.baton.engine;

/**
 * The steps past its gap limit that a stream has been given. The limit is on the 99th percentile,
 * so an answer may have one in each hundred gaps.
 */
final class LongGaps {
  private static final int GAPS_FOR_ONE = 100;

  /** An answer is taken to go on for so many tokens, unless {@code max_tokens} ends it sooner. */
  private static final int LIKELY_MORE = 100;

  /** With so many too many, the answer is unlikely to grow long enough to make up for them. */
  private static final int PAST_SAVING = 3;

  private final int mostGaps;
  private int count;

  LongGaps(int mostTokens) {
    mostGaps = mostTokens - 1;
  }

  void add() {
    count++;
  }

  /** Whether it still meets its limit after one more, with so many tokens made so far. */
  boolean canSpareOne(int generated) {
    return count < likelyAllowed(generated);
  }

  boolean hasMissedLimit(int generated) {
    return count > Math.min(mostGaps / GAPS_FOR_ONE, likelyAllowed(generated) + PAST_SAVING);
  }

  private int likelyAllowed(int generated) {
    return Math.min(mostGaps, generated + LIKELY_MORE) / GAPS_FOR_ONE;
  }
}
