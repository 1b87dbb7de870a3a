package dev.baton.router.timeline;

import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.LinkStatus;
import dev.baton.router.timeline.Timeline.Outcome;
import dev.baton.router.timeline.Timeline.Period;
import dev.baton.routing.cluster.Node;
import dev.baton.routing.placement.Assignment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a {@link Timeline.Leg}, under its request's lock. Nothing changes it after its end. */
final class LegRecording {
  private final Recording request;
  private final int choice;
  private final Tally tally;
  private final List<Period> ended = new ArrayList<>();
  private Phase phase = Phase.ROUTER_QUEUE;
  private long phaseStartNanos;
  private long overlapNanos;
  private @Nullable String prefill;
  private @Nullable String decode;
  private @Nullable LinkStatus link;
  private long transferBytes;
  private int tokens;
  private Outcome outcome = Outcome.RUNNING;
  private @Nullable String cause;
  private @Nullable String problem;

  LegRecording(Recording request, int choice, Tally tally) {
    this.request = request;
    this.choice = choice;
    this.tally = tally;
    phaseStartNanos = request.now();
  }

  void placed(Assignment nodes) {
    decode = nodes.decode().id();
    prefill = nodes.prefill().map(Node::id).orElse(null);
    link = nodes.prefill().flatMap(nodes.decode()::linkFrom).orElse(null);
    advanceTo(Phase.NODE_QUEUE);
  }

  void notice(GenerationEvent event) {
    if (event instanceof GenerationEvent.Started) {
      advanceTo(Phase.PREFILL);
    } else if (event instanceof GenerationEvent.Transferred transfer) {
      // Only lengths of time are taken from the node, so its clock need not agree with this one.
      long now = request.now();
      advanceTo(Phase.TRANSFER, Math.max(phaseStartNanos, now - transfer.tailNanos()));
      if (phase == Phase.TRANSFER) {
        transferBytes = transfer.bytes();
        overlapNanos =
            Math.clamp(transfer.elapsedNanos() - (now - phaseStartNanos), 0, phaseStartNanos);
        advanceTo(Phase.DECODE, now);
      }
    }
  }

  void token(boolean last) {
    tokens++;
    if (last) {
      end(Outcome.FINISHED);
    } else {
      advanceTo(tokens == 1 && prefill != null ? Phase.TRANSFER : Phase.DECODE);
    }
  }

  void finish(int count) {
    tokens = count;
    end(Outcome.FINISHED);
  }

  void fail(Outcome how, Enum<?> why, @Nullable String message) {
    if (outcome == Outcome.RUNNING) {
      cause = Recording.word(why);
      problem = message;
      end(how);
    }
  }

  void end(Outcome how) {
    if (outcome == Outcome.RUNNING) {
      endPhase(request.now());
      outcome = how;
    }
  }

  Timeline.Leg snapshot() {
    List<Period> phases = new ArrayList<>(ended);
    if (outcome == Outcome.RUNNING) {
      phases.add(periodUntil(request.now()));
    }
    return new Timeline.Leg(
        choice,
        prefill,
        decode,
        link == null ? null : link.path(),
        link == null ? null : link.transport(),
        transferBytes,
        tokens,
        outcome,
        cause,
        problem,
        List.copyOf(phases));
  }

  void advanceTo(Phase next) {
    advanceTo(next, request.now());
  }

  private void advanceTo(Phase next, long nanos) {
    if (outcome == Outcome.RUNNING && next.compareTo(phase) > 0) {
      endPhase(nanos);
      phase = next;
    }
  }

  private void endPhase(long now) {
    ended.add(periodUntil(now));
    tally.phaseEnded(phase, now - phaseStartNanos);
    phaseStartNanos = now;
    overlapNanos = 0;
  }

  private Period periodUntil(long nanos) {
    return new Period(
        phase, Recording.millis(phaseStartNanos - overlapNanos), Recording.millis(nanos));
  }
}
