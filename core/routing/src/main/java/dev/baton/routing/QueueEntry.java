package dev.baton.routing;

import dev.baton.routing.admission.WaitingLine;
import dev.baton.routing.placement.Demand;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A request's stay in the queue. The router's lock guards it. */
final class QueueEntry {
  final RoutedRequest routed;
  final Demand demand;
  final WaitingLine.Place place;
  final long sinceNanos;
  final CompletableFuture<RoutingDecision> decision;
  private long outageSinceNanos;
  private long outageRound = Long.MIN_VALUE;

  QueueEntry(
      RoutedRequest routed,
      Demand demand,
      WaitingLine.Place place,
      long sinceNanos,
      CompletableFuture<RoutingDecision> decision) {
    this.routed = routed;
    this.demand = demand;
    this.place = place;
    this.sinceNanos = sinceNanos;
    this.decision = decision;
  }

  boolean foundOutageIn(long round) {
    return outageRound == round;
  }

  /**
   * No node could take it in this round of serving the queue. Returns for how long that has been so
   * in every round: one that did not get this far has found a node that was only busy.
   */
  Duration outage(long round, long nowNanos) {
    if (round != outageRound + 1) {
      outageSinceNanos = nowNanos;
    }
    outageRound = round;
    return Duration.ofNanos(nowNanos - outageSinceNanos);
  }
}
