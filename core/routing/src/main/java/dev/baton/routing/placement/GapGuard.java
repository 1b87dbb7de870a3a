package dev.baton.routing.placement;

import dev.baton.routing.load.Worker;

/**
 * Keeps a new request in the queue while it would take its decode node past the gap limit, and its
 * first token has time to spare. A stream usually ends meanwhile.
 */
final class GapGuard {
  /** Of the spare time. The rest is for the prediction's error. */
  private static final double WAITING_SHARE = 0.6;

  private GapGuard() {}

  /** The default gap limit only sizes steps: nobody has asked to pay for it by waiting. */
  static boolean holdsBack(Shortlist list, Route route, long sinceNanos) {
    if (list.demand().origin().limits().gap() == null) {
      return false;
    }
    Costs costs = new Costs(list);
    Worker computes = route.prefill() == null ? route.decode() : route.prefill();
    if (!costs.isCrowded(route.decode())) {
      return false;
    }
    double slack = costs.slackMillis(computes, computes.cachedTokens(list.demand().prompt()));
    return (list.nowNanos() - sinceNanos) / 1e6 < WAITING_SHARE * slack;
  }
}
