package dev.baton.routing.failover;

import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.protocol.Origin;
import dev.baton.routing.Refusal;
import dev.baton.routing.index.PromptHashes;
import dev.baton.routing.placement.Assignment;
import dev.baton.routing.placement.Demand;
import java.util.Optional;

/** The attempts at a request that is relayed, each of which starts it afresh. Thread-safe. */
public final class RelayLedger implements Ledger {
  private final int promptTokens;
  private final RetryHistory history;

  public RelayLedger(int promptTokens, int maxAttempts) {
    this.promptTokens = promptTokens;
    this.history = new RetryHistory(maxAttempts);
  }

  public synchronized void record(Failed failure, Assignment nodes) {
    history.record(failure, nodes, false);
  }

  @Override
  public synchronized Optional<Refusal> refusal() {
    return history.refusal();
  }

  @Override
  public synchronized Demand demand(Origin origin, PromptHashes prompt) {
    return new Demand(origin, prompt, promptTokens, history.failed(), null, history.urgency(false));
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
