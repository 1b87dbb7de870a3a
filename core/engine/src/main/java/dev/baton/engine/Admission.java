package dev.baton.engine;

import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Failure;
import dev.baton.protocol.Generation;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hands sequences to the scheduler, or tells them why it cannot. The engine's thread uses it. */
final class Admission {
  private final Scheduler scheduler;
  private final EngineLimits limits;
  private final Validity validity;

  Admission(Scheduler scheduler, EngineLimits limits) {
    this.scheduler = scheduler;
    this.limits = limits;
    validity = new Validity(limits);
  }

  /** {@code yielded} is the attempt whose KV it goes on from, if there is one. */
  void admit(Sequence sequence, @Nullable AttemptId yielded) {
    Generation generation = sequence.job().generation();
    Optional<String> objection = validity.objection(generation);
    if (objection.isPresent()) {
      scheduler.fail(sequence, Failure.INVALID, objection.get());
    } else if (yielded != null && sequence.awaitsKv()) {
      takeIn(sequence);
    } else if (yielded != null) {
      adopt(yielded, sequence);
    } else if (scheduler.waiting() + scheduler.holding() >= limits.maxJobs()) {
      scheduler.fail(
          sequence, Failure.BUSY, "the node already has %d requests".formatted(limits.maxJobs()));
    } else if (scheduler.waitingTokens() + generation.size() > limits.maxWaitingTokens()) {
      scheduler.fail(sequence, Failure.BUSY, "too many prompt tokens are waiting on the node");
    } else {
      scheduler.add(sequence);
    }
  }

  /** Decodes on from the KV that has been received, if the lender's first token allows that. */
  void resume(Sequence sequence, int firstToken) {
    if (!scheduler.isUnderWay(sequence)) {
      return; // it has been given up, and its last token is still the prompt's
    }
    boolean wanted = sequence.job().generation().maxTokens() > 0;
    if (wanted) {
      scheduler.resume(sequence, firstToken);
    }
    if (!wanted || !validity.inVocabulary(firstToken) || sequence.finish() != null) {
      scheduler.fail(sequence, Failure.HANDOFF, "no answer can go on from token id " + firstToken);
    }
  }

  private void adopt(AttemptId yielded, Sequence heir) {
    if (!scheduler.adopt(yielded, heir)) {
      Failure cause = heir.isLent() ? Failure.HANDOFF : Failure.DRAINING;
      scheduler.fail(heir, cause, "the KV that %s yielded is gone".formatted(yielded));
    }
  }

  /** It must not wait: its stream stands still, its KV expires, and it can go on where it was. */
  private void takeIn(Sequence moved) {
    if (!scheduler.tryReceive(moved)) {
      scheduler.fail(moved, Failure.BUSY, "the node has no room for a stream that moves");
    }
  }
}
