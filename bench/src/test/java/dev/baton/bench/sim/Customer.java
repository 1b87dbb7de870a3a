package dev.baton.bench.sim;

import dev.baton.bench.sim.router.Client;
import dev.baton.bench.sim.router.Router;
import dev.baton.handoff.Cancellable;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Origin;
import dev.baton.protocol.Role;
import dev.baton.routing.Attempt;
import dev.baton.routing.Refusal;
import dev.baton.routing.placement.Assignment;
import java.time.Duration;

/** One client. It holds each token against the reference, and each failure against the journal. */
final class Customer implements Client {
  private final Workload.Request request;
  private final Router router;
  private final Excuses excuses;
  private final Journal journal;
  private Cancellable connection = () -> {};
  private Assignment nodes;
  private long waitingSince;
  private int due;
  private int faultsInARow;
  private int tokensOfAttempt;
  private boolean followsLoss;
  private boolean ended;

  Customer(Workload.Request request, Router router, Excuses excuses, Journal journal) {
    this.request = request;
    this.router = router;
    this.excuses = excuses;
    this.journal = journal;
    due = request.generation().promptLength();
  }

  void ask(Origin origin) {
    journal.note(request.id(), "asks " + router.host().id());
    waitingSince = router.host().nanos();
    connection = router.submit(request.generation(), origin, this);
  }

  void hangUp() {
    if (!hasEnded()) {
      journal.count(Mishap.CANCELLATION, request.id());
      ended = true;
      connection.cancel();
    }
  }

  boolean hasEnded() {
    return ended || router.host().isDead();
  }

  boolean isAnswered() {
    return due == request.reference().length;
  }

  @Override
  public void attempted(Attempt attempt) {
    nodes = attempt.nodes();
    tokensOfAttempt = 0;
    journal.note(
        request.id(), "goes to " + Excuses.ids(nodes) + (nodes.isMove() ? " as a move" : ""));
  }

  @Override
  public void token(GenerationEvent.Token token, int cachedTokens) {
    journal.note(request.id(), token);
    if (ended
        || isAnswered()
        || token.position() != due
        || token.id() != request.reference()[due]) {
      violated(Violation.Promise.TOKENS_EQUAL_THE_REFERENCE, "got " + token + " at " + due);
      return;
    }
    if (!hasBegun() && cachedTokens > 0) {
      journal.count(Sighting.CACHE_HIT, request.id());
    } else if (hasBegun() && tokensOfAttempt == 0) {
      journal.count(nodes.isMove() ? Sighting.MOVED_STREAM : Sighting.RESUMED_STREAM, request.id());
    }
    if (tokensOfAttempt == 0
        && nodes.isMove()
        && nodes.prefill().filter(from -> from.status().role() == Role.PREFILL).isPresent()) {
      journal.count(Sighting.MOVED_FOR_ROLE, request.id());
    }
    due++;
    followsLoss = false;
    // The first token comes with the prompt, and does not show that decoding works.
    if (++tokensOfAttempt == 2) {
      faultsInARow = 0;
    }
  }

  @Override
  public void broken(GenerationEvent.Failed failure) {
    journal.note(request.id(), failure);
    switch (failure.cause()) {
      case BUSY, PREFILL_BUSY -> {}
      case DRAINING, PREFILL_DRAINING -> {
        if (failure.message().contains("it is a ")) {
          journal.count(Sighting.ORDER_CROSSED_CHANGE, request.id());
        }
      }
      case PREEMPTED -> journal.count(Sighting.MADE_WAY, request.id());
      case ENGINE, PREFILL_ENGINE -> fault(failure, excuses.forFailureOf(nodes));
      case HANDOFF, NODE -> {
        fault(failure, mayLose());
        followsLoss = true;
      }
      case INVALID -> fault(failure, false);
    }
  }

  @Override
  public void finished() {
    if (ended || !isAnswered()) {
      violated(Violation.Promise.TOKENS_EQUAL_THE_REFERENCE, "was finished at " + due);
    }
    ended = true;
    journal.count(Sighting.FINISHED, request.id());
  }

  /**
   * Every node is back soon after the storm, so an outage never lasts as long as a request waits.
   */
  @Override
  public void refused(Refusal refusal) {
    ended = true;
    journal.note(request.id(), refusal);
    Duration waited = Duration.ofNanos(router.host().nanos() - waitingSince);
    boolean justified =
        switch (refusal.kind()) {
          case INVALID -> false;
          case BUSY -> !hasBegun() && excuses.forBusy(router, waited);
          case UNAVAILABLE ->
              excuses.forGivingUp(faultsInARow) || (!hasBegun() && excuses.forOutage(router));
          case POISON -> request.isPoison() || excuses.forBlaming(nodes);
        };
    if (!justified) {
      violated(Violation.Promise.FAILURES_HAVE_A_CAUSE, "got " + refusal);
    }
    journal.count(
        switch (refusal.kind()) {
          case BUSY -> Sighting.REFUSED_AS_BUSY;
          case POISON -> Sighting.REFUSED_AS_POISON;
          case INVALID, UNAVAILABLE -> Sighting.REFUSED_AS_UNAVAILABLE;
        },
        request.id());
  }

  @Override
  public String toString() {
    return request.id();
  }

  private void fault(GenerationEvent.Failed failure, boolean excused) {
    faultsInARow++;
    if (!excused) {
      violated(Violation.Promise.FAILURES_HAVE_A_CAUSE, "has no reason to get " + failure);
    }
  }

  /** An attempt that was lost may have spent the parked KV, or left its poison on a node. */
  private boolean mayLose() {
    return request.isPoison()
        ? followsLoss || excuses.forLosingBlame(nodes)
        : (followsLoss && nodes.isMove()) || excuses.forFailureOf(nodes);
  }

  private boolean hasBegun() {
    return due > request.generation().promptLength();
  }

  private void violated(Violation.Promise promise, String how) {
    journal.violated(promise, request.id() + " " + how);
  }
}
