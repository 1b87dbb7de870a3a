package dev.baton.protocol.lease;

import java.time.Duration;

/**
 * The answer to a commit. Its times are on the lender's monotonic clock, and only measure.
 *
 * @param held whether the lease held to the end
 * @param prefilledNanos when the prompt's last forward pass ended
 */
public record Commit(boolean held, long prefilledNanos, long answeredNanos) {
  /**
   * The time from the end of prefill until the borrower heard this, given two readings of its own
   * clock. If the answer falls between them the clock is the same one, as on one host, and the time
   * is exact. Otherwise the answer's travel is taken as half of the round trip.
   */
  public Duration tail(long askedNanos, long heardNanos) {
    boolean oneClock = askedNanos <= answeredNanos && answeredNanos <= heardNanos;
    long travel = oneClock ? heardNanos - answeredNanos : (heardNanos - askedNanos) / 2;
    return Duration.ofNanos(answeredNanos - prefilledNanos + travel);
  }
}
