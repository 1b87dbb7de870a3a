package dev.baton.routing;

import dev.baton.routing.admission.WaitingLine;
import dev.baton.routing.placement.Demand;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A course's stay in the queue. The router's lock guards it. */
final class Wait {
  final Course course;
  final Demand demand;
  final WaitingLine.Place place;
  final long sinceNanos;
  final CompletableFuture<Turn> turn;
  private @Nullable Long outageSinceNanos;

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

  /** No node could take it now. Returns for how long that has been so. */
  Duration outage(long nowNanos) {
    if (outageSinceNanos == null) {
      outageSinceNanos = nowNanos;
    }
    return Duration.ofNanos(nowNanos - outageSinceNanos);
  }

  void outageOver() {
    outageSinceNanos = null;
  }
}
