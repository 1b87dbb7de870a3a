package dev.baton.routing.placement;

import dev.baton.protocol.LatencyLimits;
import dev.baton.routing.load.Worker;
import java.time.Duration;

/**
 * Keeps a new request in the queue while it would take its decode node past the gap limit, and its
 * first token has time to spare. A stream usually ends meanwhile.
 */
final class GapGuard {
  /** Of the spare time. The rest is for the prediction's error. */
  private static final double WAITING_SHARE = 0.6;

  private GapGuard() {}

  /** The default gap limit only sizes steps: nobody has asked to pay for it by waiting. */
  static boolean holdsBack(Shortlist list, Route route, Duration heldFor) {
    LatencyLimits limits = list.demand().origin().limits();
    if (limits.gap() == null) {
      return false;
    }
    Costs costs = new Costs(list);
    Worker computes = route.prefill() == null ? route.decode() : route.prefill();
    if (!costs.isCrowded(route.decode())) {
      return false;
    }
    double slack = costs.slackMillis(computes, computes.cachedTokens(list.demand().prompt()));
    if (limits.ttft() == null) {
      // A long prompt's default limit is longer than that of the short ones which wait behind it.
      slack = Math.min(slack, LatencyLimits.LEAST_TTFT_MILLIS);
    }
    return heldFor.toNanos() / 1e6 < WAITING_SHARE * slack;
  }
}
