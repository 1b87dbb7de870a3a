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
import dev.baton.routing.Refusal;
import dev.baton.routing.RoutedRequest;
import dev.baton.routing.Routing;
import dev.baton.routing.failover.Verdict;
import dev.baton.routing.placement.Site;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Turns a generation into its tokens, by making each attempt that routing decides on. */
public final class Dispatcher {
  private static final Logger log = LoggerFactory.getLogger(Dispatcher.class);

  /** Between two events from a node that still answers polls. A long prompt on a CPU needs it. */
  private static final Duration EVENT_DEADLINE = Duration.ofMinutes(30);

  /** From the last event to the end of its stream, which frees the connection for reuse. */
  private static final Duration CLOSE_DEADLINE = Duration.ofSeconds(1);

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
    return Flux.using(() -> routing.open(request, origin, site), routed -> follow(routed, record))
        .takeUntilOther(departure.overdue());
  }

  private Flux<Progress> follow(RoutedRequest routed, ChoiceRecording record) {
    return Mono.fromFuture(routed::next, true)
        .flatMapMany(decision ->
            switch (decision) {
              case Attempt attempt -> run(routed, attempt, record);
              case Refusal refusal -> {
                record.refused(refusal);
                yield Flux.<Progress>error(explain(refusal));
              }
            })
        .repeat(() -> !routed.isFinished());
  }

  private Flux<Progress> run(RoutedRequest routed, Attempt attempt, ChoiceRecording record) {
    record.placed(attempt);
    if (attempt.nodes().isFallback()) {
      log.warn(
          "{}: no prefill node is usable, so {} computes the prompt",
          id(attempt),
          attempt.order().decodeId());
    }
    // Judging comes after everything that can abort, so each token that is accepted is delivered.
    return events(attempt)
        .map(event -> judge(attempt, event, record))
        .takeWhile(verdict -> !(verdict instanceof Verdict.Broken))
        .filter(verdict -> verdict instanceof Verdict.Accepted || verdict instanceof Verdict.Scored)
        .map(verdict ->
            new Progress(
                verdict instanceof Verdict.Accepted(Token token) ? token : null,
                attempt.nodes(),
                routed.cachedTokens(),
                routed.promptLogprobs()));
  }

  /** The node's events and then always a failure, which is skipped if the attempt is over. */
  private Flux<GenerationEvent> events(Attempt attempt) {
    Failed early = new Failed(Failure.NODE, "the decode node's stream ended early");
    return client
        .generate(attempt.nodes().decode().url(), attempt.order())
        .timeout(
            Mono.delay(EVENT_DEADLINE),
            event -> Mono.delay(event.isLast() ? CLOSE_DEADLINE : EVENT_DEADLINE))
        .onErrorResume(error -> Mono.just(cut(error)))
        .takeUntilOther(Mono.fromFuture(attempt.lost(), true))
        .concatWith(Mono.fromSupplier(() -> attempt.lost().getNow(early)));
  }

  private Verdict judge(Attempt attempt, GenerationEvent event, ChoiceRecording record) {
    Verdict verdict = attempt.judge(event);
    record.saw(event, verdict);
    if (event instanceof GenerationEvent.Draining) {
      watch.wake(attempt.nodes().decode().url());
    }
    if (verdict instanceof Verdict.Broken(Failed(Failure cause, String message))
        && cause.isFault()) {
      log.warn("{} failed on {}: {}", id(attempt), attempt.order().decodeId(), message);
      watch.wakeAfterFault(attempt.nodes());
    }
    return verdict;
  }

  private static AttemptId id(Attempt attempt) {
    return attempt.order().generation().attempt();
  }

  private static Failed cut(Throwable error) {
    String reason =
        error instanceof TimeoutException
            ? "nothing came for %d minutes".formatted(EVENT_DEADLINE.toMinutes())
            : NodeClient.explain(error);
    return new Failed(Failure.NODE, "the decode node's stream broke: " + reason);
  }

  /** Clients repeat a request after a 429 or a 5xx, so one that breaks engines gets neither. */
  public static ApiException explain(Refusal refusal) {
    return switch (refusal.kind()) {
      case INVALID -> ApiException.badRequest("invalid_value", null, refusal.message());
      case BUSY -> ApiException.busy(refusal.message(), refusal.retryAfter());
      case UNAVAILABLE -> ApiException.unavailable(refusal.message());
      case POISON ->
          new ApiException(
              HttpStatus.UNPROCESSABLE_CONTENT,
              "engine_fault",
              null,
              "The request is refused: %s.".formatted(refusal.message()));
    };
  }
}
