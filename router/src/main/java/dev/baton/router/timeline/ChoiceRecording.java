package dev.baton.router.timeline;

import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.router.timeline.Timeline.Outcome;
import dev.baton.routing.Attempt;
import dev.baton.routing.Refusal;
import dev.baton.routing.failover.Verdict;

/** Follows one choice through its attempts. Thread-safe. */
public final class ChoiceRecording {
  private final Recording request;
  private final int index;
  private final Tally tally;
  private LegRecording leg;
  private long lastTokenNanos = -1;

  /** The choice starts to wait for its first attempt. */
  ChoiceRecording(Recording request, int index, Tally tally) {
    this.request = request;
    this.index = index;
    this.tally = tally;
    leg = nextLeg();
  }

  public void placed(Attempt attempt) {
    tally.placed(attempt);
    synchronized (request) {
      leg.placed(attempt.nodes());
    }
  }

  public void refused(Refusal refusal) {
    synchronized (request) {
      leg.fail(
          Outcome.REFUSED,
          refusal.kind(),
          refusal.kind() == Refusal.Kind.INVALID ? null : refusal.message());
    }
  }

  public void saw(GenerationEvent event, Verdict verdict) {
    synchronized (request) {
      switch (verdict) {
        case Verdict.Accepted(Token token) -> accept(token);
        case Verdict.Scored _ -> leg.end(Outcome.FINISHED);
        case Verdict.Skipped _ -> leg.notice(event);
        case Verdict.Moved _ -> {
          leg.end(Outcome.MOVED);
          leg = nextLeg();
        }
        case Verdict.Broken(Failed failure) -> failed(failure, true);
      }
    }
  }

  /** A relayed attempt has reached this phase. */
  public void reached(Phase phase) {
    synchronized (request) {
      leg.advanceTo(phase);
    }
  }

  /** A relayed answer has gone on by what one read has brought, which is usually one token. */
  public void relayed() {
    synchronized (request) {
      timeGap();
    }
  }

  public void failed(Failed failure, boolean goesOn) {
    synchronized (request) {
      leg.fail(Outcome.FAILED, failure.cause(), failure.loggableMessage());
      if (goesOn) {
        leg = nextLeg();
      }
    }
  }

  public void finished(int tokens) {
    synchronized (request) {
      leg.finish(tokens);
    }
  }

  /** Nothing more will be asked for this choice. */
  public void close() {
    synchronized (request) {
      leg.end(Outcome.STOPPED);
    }
  }

  private void accept(Token token) {
    timeGap();
    leg.token(token.finish() != null);
  }

  private void timeGap() {
    long now = request.now();
    if (lastTokenNanos >= 0) {
      tally.tokenGap(now - lastTokenNanos);
    }
    lastTokenNanos = now;
  }

  private LegRecording nextLeg() {
    LegRecording next = new LegRecording(request, index, tally);
    request.add(next);
    return next;
  }
}
