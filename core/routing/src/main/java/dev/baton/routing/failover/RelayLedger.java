package dev.baton.routing.failover;

import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.protocol.Origin;
import dev.baton.routing.Refusal;
import dev.baton.routing.index.PromptHashes;
import dev.baton.routing.placement.Assignment;
import dev.baton.routing.placement.Demand;
import java.net.URI;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The attempts at a request that is relayed, each of which starts it afresh. Thread-safe. */
public final class RelayLedger implements Ledger {
  private final int promptTokens;
  private final @Nullable URI pinnedTo;
  private final RetryHistory history;
  private @Nullable Failed cutShort;

  /** See {@link Demand} for {@code pinnedTo}. */
  public RelayLedger(int promptTokens, @Nullable URI pinnedTo, int maxAttempts) {
    this.pinnedTo = pinnedTo;
    this.promptTokens = promptTokens;
    this.history = new RetryHistory(maxAttempts);
  }

  /** A failure is final if the client has had a part of the answer, which cannot be resumed. */
  public synchronized Verdict judge(GenerationEvent event, Assignment nodes, boolean answerBegun) {
    if (!(event instanceof Failed failure)) {
      return new Verdict.Skipped();
    }
    history.record(failure, nodes, false);
    cutShort = answerBegun ? failure : null;
    return new Verdict.Broken(failure);
  }

  @Override
  public synchronized Optional<Refusal> refusal() {
    return cutShort == null
        ? history.refusal()
        : Optional.of(Refusal.of(Refusal.Kind.UNAVAILABLE, cutShort.message()));
  }

  @Override
  public synchronized Demand demand(Origin origin, PromptHashes prompt) {
    return new Demand(
        origin, prompt, promptTokens, history.failed(), null, pinnedTo, history.urgency(false));
  }

  @Override
  public synchronized Optional<Failed> lastFailure() {
    return history.last();
  }

  /** All that the worker has done for the request would be lost. */
  @Override
  public boolean canAffordToLeave() {
    return false;
  }
}
