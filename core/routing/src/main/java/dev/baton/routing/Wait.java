package dev.baton.routing;

import dev.baton.routing.admission.WaitingLine;
import dev.baton.routing.placement.Demand;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A course's stay in the queue. The router's lock guards it. */
final class Wait {
  final Course course;
  final Demand demand;
  final WaitingLine.Place place;
  final long sinceNanos;
  final CompletableFuture<Turn> turn;
  private long outageSinceNanos;
  private long outageRound = Long.MIN_VALUE;

  Wait(
      Course course,
      Demand demand,
      WaitingLine.Place place,
      long sinceNanos,
      CompletableFuture<Turn> turn) {
    this.course = course;
    this.demand = demand;
    this.place = place;
    this.sinceNanos = sinceNanos;
    this.turn = turn;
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
