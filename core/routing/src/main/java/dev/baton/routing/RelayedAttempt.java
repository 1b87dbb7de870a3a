package dev.baton.routing;

import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.routing.failover.RelayLedger;

/**
 * Tells routing how an attempt goes on workers that answer the client themselves. Closing the
 * course ends one that has succeeded. Thread-safe.
 */
public record RelayedAttempt(Attempt attempt) {
  /** The prefill worker has answered, and is needed no longer. */
  public void computed() {
    Monitor monitor = attempt.monitor();
    monitor.run(() -> attempt.computed(monitor.now()));
  }

  /** The decode worker has sent its first token. */
  public void answering() {
    Monitor monitor = attempt.monitor();
    monitor.run(() -> {
      attempt.computed(monitor.now());
      attempt.booking().succeeded();
    });
  }

  /** Any word from the decode worker. It does not take the router's lock. */
  public void heard() {
    attempt.booking().decode().health().sawLife(attempt.monitor().now());
  }

  /** The course's next turn says whether there is another attempt. */
  public void failed(Failed failure) {
    ((RelayLedger) attempt.routed().ledger()).record(failure, attempt.nodes());
    Monitor monitor = attempt.monitor();
    monitor.run(() -> attempt.broke(failure.cause(), monitor.now()));
  }
}
