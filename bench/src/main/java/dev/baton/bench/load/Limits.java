package dev.baton.bench.load;

/**
 * What a request must meet to count.
 *
 * @param gapMillis for the 99th percentile of the request's own gaps between tokens
 */
public record Limits(double ttftMillis, double gapMillis) {
  public static final int GAP_PERCENTILE = 99;

  private static final int TTFT_FACTOR = 5;
  private static final int GAP_FACTOR = 3;

  public Limits {
    Load.requirePositive("the limit on the time to first token", ttftMillis);
    Load.requirePositive("the limit on gaps", gapMillis);
  }

  /** From the time to first token and the median gap of {@link Load#probe} on an idle server. */
  public static Limits fromUnloaded(double ttftMillis, double gapMillis) {
    return new Limits(asShown(TTFT_FACTOR * ttftMillis), asShown(GAP_FACTOR * gapMillis));
  }

  /** Whoever copies the limits of one run into the flags of the next must get the same ones. */
  private static double asShown(double millis) {
    return Math.max(1, Math.round(millis * 10)) / 10.0;
  }

  public boolean metBy(Result result) {
    return result instanceof Result.Answered answer && firstTokenMetBy(answer) && gapsMetBy(answer);
  }

  boolean firstTokenMetBy(Result.Answered answer) {
    return answer.ttftMillis() <= ttftMillis;
  }

  boolean gapsMetBy(Result.Answered answer) {
    return answer.p99GapMillis() <= gapMillis;
  }

  public String describe() {
    return "first token within %s ms, a request's p99 gap within %s ms"
        .formatted(ttftMillis, gapMillis);
  }
}
