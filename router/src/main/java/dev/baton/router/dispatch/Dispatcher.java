package dev.baton.router.dispatch;

import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Failure;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.protocol.Origin;
import dev.baton.router.Departure;
import dev.baton.router.error.ApiException;
import dev.baton.router.nodes.NodeClient;
import dev.baton.router.nodes.NodeWatch;
import dev.baton.router.timeline.ChoiceRecording;
import dev.baton.routing.Attempt;
import dev.baton.routing.AttemptLoop;
import dev.baton.routing.Refusal;
import dev.baton.routing.RoutedRequest;
import dev.baton.routing.Routing;
import dev.baton.routing.cluster.Node;
import dev.baton.routing.failover.Verdict;
import dev.baton.routing.placement.Site;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.publisher.Mono;

/** Turns a generation into its tokens, by running an {@link AttemptLoop} over Baton's nodes. */
public final class Dispatcher {
  private static final Logger log = LoggerFactory.getLogger(Dispatcher.class);

  private final Routing routing;
  private final NodeClient client;
  private final NodeWatch watch;
  private final Departure departure;

  public Dispatcher(Routing routing, NodeClient client, NodeWatch watch, Departure departure) {
    this.routing = routing;
    this.client = client;
    this.watch = watch;
    this.departure = departure;
  }

  /**
   * Completes only after a step with a finish reason, and otherwise fails with an {@link
   * ApiException}. Cancelling it leaves the queue or stops the nodes' work.
   *
   * @param site where another choice has left the prompt cached, if one has
   */
  public Flux<Progress> generate(
      Generation request, Origin origin, @Nullable Site site, ChoiceRecording record) {
    return Flux.<Progress>create(
            sink -> new Dispatch(routing.open(request, origin, site), record, sink).start())
        .takeUntilOther(departure.overdue());
  }

  /** Connects one choice's loop to the nodes, its timeline and its subscriber. */
  private final class Dispatch implements AttemptLoop.Transport, AttemptLoop.Listener {
    private final RoutedRequest request;
    private final ChoiceRecording record;
    private final FluxSink<Progress> sink;
    private final Executor executor;
    private @Nullable NodeStream stream;

    Dispatch(RoutedRequest request, ChoiceRecording record, FluxSink<Progress> sink) {
      this.request = request;
      this.record = record;
      this.sink = sink;
      this.executor = new SerialExecutor(sink::error);
    }

    void start() {
      AttemptLoop loop = new AttemptLoop(request, executor, this, this);
      sink.onDispose(() -> executor.execute(loop::close));
      sink.onRequest(_ -> executor.execute(this::pull));
      executor.execute(loop::start);
    }

    private void pull() {
      if (stream != null) {
        stream.pull();
      }
    }

    @Override
    public Runnable send(Attempt attempt, Consumer<GenerationEvent> events) {
      stream =
          client
              .generate(attempt.nodes().decode().url(), attempt.order())
              .onErrorResume(error -> Mono.just(broke(error)))
              .subscribeWith(
                  new NodeStream(executor, events, () -> sink.requestedFromDownstream() > 0));
      return stream::hangUp;
    }

    @Override
    public void wake(Node node) {
      watch.wake(node.url());
    }

    @Override
    public void placed(Attempt attempt) {
      record.placed(attempt);
      if (attempt.nodes().isFallback()) {
        log.warn(
            "{}: no prefill node is usable, so {} computes the prompt",
            id(attempt),
            attempt.order().decodeId());
      }
    }

    @Override
    public void judged(Attempt attempt, GenerationEvent event, Verdict verdict) {
      record.saw(event, verdict);
      switch (verdict) {
        case Verdict.Accepted(Token token) -> deliver(token, attempt);
        case Verdict.Scored _ -> deliver(null, attempt);
        case Verdict.Broken(Failed(Failure cause, String message)) when cause.isFault() ->
            log.warn("{} failed on {}: {}", id(attempt), attempt.order().decodeId(), message);
        case Verdict.Broken _, Verdict.Moved _, Verdict.Skipped _ -> {}
      }
    }

    private void deliver(@Nullable Token token, Attempt attempt) {
      sink.next(
          new Progress(token, attempt.nodes(), request.cachedTokens(), request.promptLogprobs()));
    }

    @Override
    public void finished() {
      sink.complete();
    }

    @Override
    public void refused(Refusal refusal) {
      record.refused(refusal);
      sink.error(explain(refusal));
    }
  }

  private static Failed broke(Throwable error) {
    return new Failed(Failure.NODE, "the decode node's stream broke: " + NodeClient.explain(error));
  }

  private static AttemptId id(Attempt attempt) {
    return attempt.order().generation().attempt();
  }

  /** Clients repeat a request after a 429 or a 5xx, so one that breaks engines gets neither. */
  public static ApiException explain(Refusal refusal) {
    return switch (refusal.kind()) {
      case INVALID -> ApiException.badRequest("invalid_value", null, refusal.message());
      case BUSY -> ApiException.busy(refusal.message(), refusal.retryAfter());
      case UNAVAILABLE -> ApiException.unavailable(refusal.message());
      case POISON -> ApiException.engineFault(refusal.message());
    };
  }
}
