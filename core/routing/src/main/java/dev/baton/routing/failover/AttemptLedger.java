package dev.baton.routing.failover;

import dev.baton.protocol.AttemptId;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Failure;
import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Draining;
import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.protocol.GenerationEvent.PromptLogprobs;
import dev.baton.protocol.GenerationEvent.Started;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.protocol.GenerationEvent.Yielded;
import dev.baton.protocol.Logprobs;
import dev.baton.protocol.Origin;
import dev.baton.protocol.Peer;
import dev.baton.routing.Refusal;
import dev.baton.routing.cluster.Node;
import dev.baton.routing.index.PromptHashes;
import dev.baton.routing.placement.Assignment;
import dev.baton.routing.placement.Demand;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One choice's answer, and the attempts that made it. Every attempt gets the same seed and
 * continues from all accepted tokens, so the answer does not depend on how many it took.
 * Thread-safe.
 */
public final class AttemptLedger implements Ledger {

  private record Current(AttemptId id, Assignment nodes, int startLength) {}

  private final String choiceId;
  private final Answer answer;
  private final RetryHistory history;
  private int attempts;
  private @Nullable Current current;
  private @Nullable Fingerprint begunBy;
  private @Nullable AttemptId yielded;

  /** Starts from the whole of what the client asked for, as a first attempt would carry it. */
  public AttemptLedger(Generation request, int maxAttempts) {
    this.history = new RetryHistory(maxAttempts);
    this.choiceId = request.attempt().choiceId();
    this.answer = new Answer(request);
  }

  @Override
  public synchronized Optional<Refusal> refusal() {
    return history.refusal();
  }

  @Override
  public synchronized Demand demand(Origin origin, PromptHashes prompt) {
    return new Demand(
        origin,
        prompt,
        answer.length(),
        history.failed(),
        begunBy,
        null,
        history.urgency(answer.hasBegun()));
  }

  /** Opens the next attempt. From here on nothing from an earlier one is accepted. */
  public synchronized DecodeOrder begin(Assignment nodes, Origin origin) {
    AttemptId id = new AttemptId(choiceId, attempts++);
    current = new Current(id, nodes, answer.length());
    if (!nodes.isMove()) {
      yielded = null;
    }
    Peer lender = nodes.prefill().map(Node::peer).orElse(null);
    return new DecodeOrder(
        nodes.decode().id(), answer.rest(id), lender, history.isSuspect(), yielded, origin);
  }

  public synchronized Verdict judge(AttemptId id, GenerationEvent event) {
    Current attempt = current;
    if (attempt == null || !attempt.id().equals(id)) {
      return new Verdict.Skipped();
    }
    Verdict verdict =
        switch (event) {
          case Started started -> answer.start(started);
          case PromptLogprobs scores -> answer.score(scores);
          case Token token -> answer.extend(token);
          case GenerationEvent.Transferred _, Draining _ -> new Verdict.Skipped();
          case Yielded _ -> new Verdict.Moved();
          case Failed failure -> new Verdict.Broken(failure);
        };
    switch (verdict) {
      case Verdict.Accepted _ -> progress(attempt);
      case Verdict.Broken(Failed failure) -> fail(attempt, failure);
      case Verdict.Moved _ -> {
        yielded = id;
        current = null;
      }
      case Verdict.Scored _, Verdict.Skipped _ -> {}
    }
    if (answer.isFinished()) {
      current = null;
    }
    return verdict;
  }

  @Override
  public synchronized boolean isParked() {
    return yielded != null;
  }

  @Override
  public synchronized boolean canAffordToLeave() {
    return history.canAffordToLeave();
  }

  @Override
  public synchronized boolean isFinished() {
    return answer.isFinished();
  }

  @Override
  public synchronized Optional<Failed> lastFailure() {
    return history.last();
  }

  /** The cache hit of the attempt that made the first token. A later one may hit its own KV. */
  public synchronized int cachedTokens() {
    return answer.cachedTokens();
  }

  /**
   * Whole, and never changed again, once a token or {@link Verdict.Scored} has been the verdict.
   */
  public synchronized List<Logprobs> promptLogprobs() {
    return answer.promptLogprobs();
  }

  private void progress(Current attempt) {
    begunBy = attempt.nodes().decode().status().fingerprint();
    yielded = null;
    if (hasDecoded(attempt)) {
      history.progressed();
    }
  }

  /** The first token comes with the prompt, even for a request that kills whatever decodes it. */
  private boolean hasDecoded(Current attempt) {
    return answer.length() > attempt.startLength() + 1;
  }

  /** Parked KV outlives a target that turns it down or dies, and nothing else. */
  private void fail(Current attempt, Failed failure) {
    Failure cause = failure.cause();
    boolean targetsFault =
        cause == Failure.BUSY || cause == Failure.DRAINING || cause == Failure.NODE;
    if (!targetsFault || attempt.nodes().prefill().isEmpty()) {
      yielded = null;
    }
    history.record(failure, attempt.nodes(), hasDecoded(attempt));
    current = null;
  }
}
