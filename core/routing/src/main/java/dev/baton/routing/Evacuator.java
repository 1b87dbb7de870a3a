package dev.baton.routing;

import dev.baton.protocol.Failure;
import dev.baton.routing.cluster.Member;
import dev.baton.routing.load.Health;
import dev.baton.routing.load.Worker;
import dev.baton.routing.placement.Booking;
import dev.baton.routing.placement.Placer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Gets attempts off nodes that are down, frozen, draining or turned to prefill. The router's lock
 * guards it.
 */
final class Evacuator {
  /** A request to yield may be lost, and its target may have gone. */
  private static final Duration YIELD_AGAIN = Duration.ofSeconds(1);

  /**
   * Between two events from a node that still answers polls. A long prompt on a CPU needs it, and a
   * foreign worker's answer that is not streamed must fit in it.
   */
  static final Duration EVENT_DEADLINE = Duration.ofMinutes(30);

  private final AdmissionQueue queue;
  private final Placer placer;

  Evacuator(AdmissionQueue queue, Placer placer) {
    this.queue = queue;
    this.placer = placer;
  }

  void abandonDownNodes(long nowNanos) {
    for (Attempt attempt : queue.open()) {
      Booking booking = attempt.booking();
      if (attempt.isAbandoned()) {
        continue;
      }
      if (isGone(booking.decode(), nowNanos) && !attempt.outlivesItsNode(nowNanos)) {
        attempt.abandon(Failure.NODE, "the decode node is down");
      } else if (attempt.awaitsLender()
          && booking.lender().filter(lender -> isGone(lender, nowNanos)).isPresent()) {
        attempt.abandon(Failure.HANDOFF, "the prefill node is down");
      }
    }
  }

  /**
   * Leaves frozen decode nodes, and returns the moves to ask for. A frozen lender needs nothing
   * here: its link misses heartbeats sooner, and the decode node fails the hand-off.
   */
  List<Move> review(long nowNanos) {
    abandonDownNodes(nowNanos);
    List<Move> moves = new ArrayList<>();
    for (Attempt attempt : queue.open()) {
      Worker decode = attempt.booking().decode();
      if (attempt.isAbandoned()) {
        continue;
      }
      if (attempt.isSilentFor(EVENT_DEADLINE, nowNanos)) {
        long minutes = EVENT_DEADLINE.toMinutes();
        attempt.abandon(
            Failure.NODE, "the decode node has sent nothing for " + minutes + " minutes");
      } else if (decode.health().isStalled()) {
        leaveIfPossible(attempt, nowNanos);
      } else if (!attempt.wasAskedToYieldSince(nowNanos - YIELD_AGAIN.toNanos())) {
        attempt.releaseTarget();
        if (decode.shedsStreams()) {
          placer
              .reserveTarget(attempt.routed().demand(), decode, nowNanos)
              .ifPresent(target -> moves.add(attempt.askToYield(target, nowNanos)));
        }
      }
    }
    return moves;
  }

  private void leaveIfPossible(Attempt attempt, long nowNanos) {
    RoutedRequest routed = attempt.routed();
    if (routed.ledger().canAffordToLeave() && placer.hasLiveNodeFor(routed.demand(), nowNanos)) {
      long seconds = Health.STALL_LIMIT.toSeconds();
      attempt.abandon(Failure.NODE, "the decode node has been silent for " + seconds + " s");
    }
  }

  private static boolean isGone(Worker worker, long nowNanos) {
    return worker.state() == Member.State.DOWN && !worker.health().owesLastWords(nowNanos);
  }
}
