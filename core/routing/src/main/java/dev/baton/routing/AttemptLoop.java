package dev.baton.routing;

import dev.baton.protocol.Failure;
import dev.baton.protocol.GenerationEvent;
import dev.baton.routing.cluster.Node;
import dev.baton.routing.failover.Verdict;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes the attempts that routing decides on for one choice, until its answer is whole or refused.
 * Baton's nodes, foreign workers and the simulation differ only in their {@link Transport}. Its
 * deadlines run on the clock of {@link Routing#tick}.
 *
 * <p>It is not thread-safe: call it only from its executor, where it also calls out.
 */
public final class AttemptLoop implements AutoCloseable {
  /** What a transport reports when a node's stream ends. */
  public static final GenerationEvent.Failed ENDED_EARLY =
      new GenerationEvent.Failed(Failure.NODE, "the decode node's stream ended early");

  /** The way to the nodes. */
  public interface Transport {
    /**
     * Sends the attempt, and reports its events later, never from within this call. They end with a
     * failure, also if the stream merely ends: that is ignored once the attempt is over.
     *
     * @return what hangs up, which is run once, however the attempt ends
     */
    Runnable send(Attempt attempt, Consumer<GenerationEvent> events);

    /** Asks for the node's status now, since a stream has shown that the last one is stale. */
    void wake(Node node);
  }

  /** Hears what becomes of the choice. Nothing follows its end or {@link #close}. */
  public interface Listener {
    void placed(Attempt attempt);

    void judged(Attempt attempt, GenerationEvent event, Verdict verdict);

    /** Ends it: the last token has been accepted. */
    default void finished() {}

    /** Ends it without a whole answer. */
    void refused(Refusal refusal);
  }

  private final RoutedRequest request;
  private final Executor executor;
  private final Transport transport;
  private final Listener listener;
  private @Nullable Attempt current;
  private @Nullable Runnable hangUp;
  private boolean closed;

  /** Takes over the request. Routing decides on any thread, and the executor comes back from it. */
  public AttemptLoop(
      RoutedRequest request, Executor executor, Transport transport, Listener listener) {
    this.request = request;
    this.executor = executor;
    this.transport = transport;
    this.listener = listener;
  }

  public void start() {
    next();
  }

  /** Leaves the queue, or stops the nodes' work. */
  @Override
  public void close() {
    if (!closed) {
      closed = true;
      endAttempt();
      request.close();
    }
  }

  private void next() {
    await(request.next(), this::take);
  }

  private void take(RoutingDecision decision) {
    if (closed) {
      return;
    }
    switch (decision) {
      case Attempt attempt -> send(attempt);
      case Refusal refusal -> {
        close();
        listener.refused(refusal);
      }
    }
  }

  private void send(Attempt attempt) {
    listener.placed(attempt);
    Consumer<GenerationEvent> events = event -> judge(attempt, event);
    hangUp = transport.send(attempt, events);
    current = attempt;
    await(attempt.lost(), events::accept);
  }

  private void judge(Attempt attempt, GenerationEvent event) {
    if (!attempt.equals(current)) {
      return;
    }
    Verdict verdict = attempt.judge(event);
    listener.judged(attempt, event, verdict);
    if (closed) {
      return;
    }
    switch (verdict) {
      case Verdict.Accepted(GenerationEvent.Token token) when token.finish() == null -> {}
      case Verdict.Accepted _, Verdict.Scored _ -> {
        close();
        listener.finished();
      }
      case Verdict.Skipped _ -> {
        if (event instanceof GenerationEvent.Draining) {
          transport.wake(attempt.nodes().decode());
        }
      }
      case Verdict.Broken(GenerationEvent.Failed failure) -> {
        Failure cause = failure.cause();
        // The node to blame gets no work until its next status, which may show a new role.
        if (cause.isFault() || cause == Failure.DRAINING || cause == Failure.PREFILL_DRAINING) {
          transport.wake(attempt.nodes().decode());
          attempt.nodes().prefill().ifPresent(transport::wake);
        }
        retry();
      }
      case Verdict.Moved _ -> retry();
    }
  }

  private void retry() {
    endAttempt();
    next();
  }

  private void endAttempt() {
    Runnable open = hangUp;
    current = null;
    hangUp = null;
    if (open != null) {
      open.run();
    }
  }

  private <T> void await(CompletableFuture<T> future, Consumer<T> then) {
    var _ = future.thenAccept(value -> executor.execute(() -> then.accept(value)));
  }
}
