package dev.baton.handoff.pull;

import dev.baton.engine.Engine;
import dev.baton.handoff.HandoffLimits;
import dev.baton.protocol.Fingerprint;
import dev.baton.transfer.TransferException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * What all of a node's pulls work with.
 *
 * @param mailbox of the one thread that owns them
 */
public record PullContext(
    Fingerprint fingerprint,
    Engine engine,
    Lenders lenders,
    HandoffLimits limits,
    Executor mailbox,
    InstantSource clock) {

  long nanoTime() {
    return Instant.EPOCH.until(clock.instant()).toNanos();
  }

  /** Calls one of the two on the owning thread, where an exception is a fault of that thread. */
  @SuppressWarnings("FutureReturnValueIgnored") // it only posts to the mailbox
  <T> void await(
      CompletableFuture<T> future, Consumer<T> onResult, Consumer<TransferException> onFailure) {
    future.whenComplete((result, error) ->
        mailbox.execute(
            error == null
                ? () -> onResult.accept(result)
                : () -> onFailure.accept(TransferException.of(error))));
  }
}
