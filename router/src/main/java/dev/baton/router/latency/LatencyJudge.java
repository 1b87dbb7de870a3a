package dev.baton.router.latency;

/** Judges one request, with the gaps of all its choices together. Not thread-safe. */
public final class LatencyJudge {
  /**
   * The 99th percentile by nearest rank is within a limit exactly if at most one gap in this many
   * is over it, so no gap need be kept.
   */
  private static final int GAPS_PER_EXCUSED = 100;

  private boolean begun;
  private boolean beganLate;
  private boolean endedLate;
  private long gaps;
  private long longGaps;

  /** A choice's first token, so long after the request's arrival. Only the earliest counts. */
  public void firstToken(long nanos, ResolvedLimits limits) {
    if (!begun) {
      begun = true;
      beganLate = nanos > limits.ttftMillis() * 1e6;
    }
  }

  public void gap(long nanos, ResolvedLimits limits) {
    gaps++;
    if (nanos > limits.gapMillis() * 1e6) {
      longGaps++;
    }
  }

  /** A choice that came in one piece, so long after the request's arrival. */
  public void whole(long nanos, int tokens, ResolvedLimits limits) {
    double decoding = tokens > 1 ? (tokens - 1) * limits.gapMillis() : 0;
    endedLate |= nanos > (limits.ttftMillis() + decoding) * 1e6;
  }

  /** Of a request that was answered to its end. */
  public Missed verdict() {
    if (longGaps > gaps / GAPS_PER_EXCUSED) {
      return beganLate ? Missed.BOTH : Missed.GAP;
    }
    if (beganLate) {
      return Missed.TTFT;
    }
    return endedLate ? Missed.TOTAL : Missed.NONE;
  }
}
