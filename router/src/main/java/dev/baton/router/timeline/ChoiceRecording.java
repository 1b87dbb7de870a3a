package dev.baton.router.timeline;

import dev.baton.protocol.FinishReason;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.protocol.LatencyLimits;
import dev.baton.protocol.cost.StepTimes;
import dev.baton.router.latency.LatencyJudge;
import dev.baton.router.latency.ResolvedLimits;
import dev.baton.router.pool.BatonPool;
import dev.baton.router.timeline.Timeline.Outcome;
import dev.baton.routing.Attempt;
import dev.baton.routing.Refusal;
import dev.baton.routing.failover.Verdict;

/** Follows one choice through its attempts. Thread-safe. */
public final class ChoiceRecording {
  private final Recording request;
  private final int index;
  private final Tally tally;
  private final LatencyJudge judge;
  private final LatencyLimits limits;
  private final ChoiceProgress progress;
  private ResolvedLimits inForce = ResolvedLimits.NONE;
  private boolean waitedForClient;
  private LegRecording leg;
  private long lastTokenNanos = -1;

  /** The choice starts to wait for its first attempt. */
  ChoiceRecording(
      Recording request,
      int index,
      Tally tally,
      LatencyJudge judge,
      LatencyLimits limits,
      ChoiceProgress progress) {
    this.request = request;
    this.index = index;
    this.tally = tally;
    this.judge = judge;
    this.limits = limits;
    this.progress = progress;
    leg = nextLeg();
  }

  public void placed(Attempt attempt) {
    tally.placed(attempt);
    StepTimes times = attempt.nodes().decode().status().capacity().stepTimes();
    int promptTokens = times == null ? 0 : attempt.order().generation().promptLength();
    synchronized (request) {
      inForce = ResolvedLimits.of(limits, times, promptTokens);
      leg.placed(attempt.nodes());
      if (request.pool() instanceof BatonPool) {
        progress.ordered(attempt.order().generation());
      }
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
        case Verdict.Scored _ -> {
          timeToken();
          progress.stepped(lastTokenNanos, 0, FinishReason.LENGTH);
          leg.end(Outcome.FINISHED);
        }
        case Verdict.Skipped _ -> notice(event);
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

  /** A relayed stream has gone on by what one read has brought, which is usually one token. */
  public void relayed() {
    synchronized (request) {
      timeToken();
    }
  }

  /** The router has read nothing while the client was behind, so this gap is not judged. */
  public void waitedForClient() {
    synchronized (request) {
      waitedForClient = true;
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
      if (lastTokenNanos < 0) {
        judge.whole(request.now(), tokens, inForce);
      }
      leg.finish(tokens);
    }
  }

  /** Nothing more will be asked for this choice. */
  public void close() {
    synchronized (request) {
      leg.end(Outcome.STOPPED);
    }
  }

  private void notice(GenerationEvent event) {
    if (event instanceof GenerationEvent.Started) {
      progress.started(request.now());
    }
    leg.notice(event);
  }

  private void accept(Token token) {
    timeToken();
    progress.stepped(lastTokenNanos, 1, token.finish());
    leg.token(token.finish() != null);
  }

  private void timeToken() {
    long now = request.now();
    if (lastTokenNanos < 0) {
      judge.firstToken(now, inForce);
      tally.firstTokenOfChoice(now);
    } else {
      tally.tokenGap(now - lastTokenNanos);
      request.tokenGap(now - lastTokenNanos);
      if (!waitedForClient) {
        judge.gap(now - lastTokenNanos, inForce);
      }
    }
    waitedForClient = false;
    lastTokenNanos = now;
  }

  private LegRecording nextLeg() {
    LegRecording next = new LegRecording(request, index, tally);
    request.add(next);
    return next;
  }
}
