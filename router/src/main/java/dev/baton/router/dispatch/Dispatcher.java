package dev.baton.router.dispatch;

import dev.baton.protocol.AttemptId;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Failure;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.router.Departure;
import dev.baton.router.error.ApiException;
import dev.baton.router.metrics.RouterMetrics;
import dev.baton.routing.failover.AttemptLedger;
import dev.baton.routing.failover.Verdict;
import dev.baton.routing.placement.Assignment;
import dev.baton.routing.placement.Demand;
import dev.baton.routing.placement.Placement;
import dev.baton.routing.placement.Placer;
import dev.baton.routing.placement.Site;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Turns a generation into its tokens, over as many attempts as the ledger allows. */
@Component
public final class Dispatcher {
  private static final Logger log = LoggerFactory.getLogger(Dispatcher.class);

  /** Between two events from a node that still answers polls. A long prompt on a CPU needs it. */
  private static final Duration EVENT_DEADLINE = Duration.ofMinutes(30);

  /** From the last token to the end of its stream, which frees the connection for reuse. */
  private static final Duration CLOSE_DEADLINE = Duration.ofSeconds(1);

  private final Placer placer;
  private final NodeClient client;
  private final NodeWatch watch;
  private final RouterMetrics metrics;
  private final Departure departure;

  Dispatcher(
      Placer placer,
      NodeClient client,
      NodeWatch watch,
      RouterMetrics metrics,
      Departure departure) {
    this.departure = departure;
    this.placer = placer;
    this.client = client;
    this.watch = watch;
    this.metrics = metrics;
  }

  /**
   * Completes only after a step with a finish reason, and otherwise fails with an {@link
   * ApiException}. Cancelling it stops the nodes' work.
   */
  public Flux<Progress> generate(Generation request) {
    return Flux.defer(() -> remainder(new AttemptLedger(request), placer::place))
        .takeUntilOther(departure.overdue());
  }

  public Flux<Progress> generate(Generation request, int priority) {
    return generate(request);
  }

  public Flux<Progress> generate(Generation request, int priority, Site site) {
    return generate(request, site);
  }

  /** The same, with a first attempt at the site that has the prompt cached. */
  public Flux<Progress> generate(Generation request, Site site) {
    return Flux.defer(
            () -> remainder(new AttemptLedger(request), demand -> placer.place(demand, site)))
        .takeUntilOther(departure.overdue());
  }

  private Flux<Progress> remainder(AttemptLedger ledger, Function<Demand, Placement> place) {
    if (ledger.isFinished()) {
      return Flux.empty();
    }
    if (!ledger.mayAttempt()) {
      return Flux.error(giveUp(ledger.lastFailure().orElseThrow()));
    }
    String history =
        ledger.lastFailure().map(f -> " (last failure: " + f.message() + ")").orElse("");
    return switch (place.apply(ledger.demand())) {
      case Placement.Busy _ -> Flux.error(ApiException.busy("no decode node has room" + history));
      case Placement.Unavailable none ->
          Flux.error(ApiException.unavailable(none.reason() + history));
      case Assignment nodes ->
          Flux.using(() -> nodes, _ -> attempt(ledger, nodes))
              .concatWith(Flux.defer(() -> remainder(ledger, placer::place)));
    };
  }

  private static ApiException giveUp(Failed last) {
    return switch (last.cause()) {
      case INVALID -> ApiException.badRequest("invalid_value", null, last.message());
      case BUSY, PREFILL_BUSY, DRAINING, PREFILL_DRAINING -> ApiException.busy(last.message());
      case HANDOFF, NODE, ENGINE, PREFILL_ENGINE ->
          ApiException.unavailable(
              "%d attempts failed (last failure: %s)"
                  .formatted(AttemptLedger.MAX_ATTEMPTS, last.message()));
    };
  }

  private Flux<Progress> attempt(AttemptLedger ledger, Assignment nodes) {
    DecodeOrder order = ledger.begin(nodes);
    AttemptId id = order.generation().attempt();
    metrics.attempt(order.prefill() != null);
    ledger.lastFailure().ifPresent(failure -> metrics.retry(failure.cause()));
    if (nodes.isFallback()) {
      metrics.localPrefillFallback();
      log.warn("{}: no prefill node is usable, so {} computes the prompt", id, order.decodeId());
    }
    // The ledger comes after everything that can abort, so each token it accepts is delivered.
    return events(order, nodes)
        .map(event -> ledger.judge(id, event))
        .doOnNext(verdict -> logFailure(id, nodes, verdict))
        .takeWhile(verdict -> !(verdict instanceof Verdict.Broken))
        .filter(verdict -> !(verdict instanceof Verdict.Skipped))
        .map(verdict ->
            new Progress(
                verdict instanceof Verdict.Accepted(Token token) ? token : null,
                nodes,
                ledger.cachedTokens(),
                ledger.promptLogprobs()));
  }

  /** The node's events and then always a failure, which the ledger skips after a last token. */
  private Flux<GenerationEvent> events(DecodeOrder order, Assignment nodes) {
    AtomicBoolean prefilled = new AtomicBoolean();
    AtomicReference<Failed> ending =
        new AtomicReference<>(new Failed(Failure.NODE, "the decode node's stream ended early"));
    return client
        .generate(nodes.decode().url(), order)
        .timeout(Mono.delay(EVENT_DEADLINE), event -> Mono.delay(deadlineAfter(event)))
        .doOnNext(event -> {
          if (event instanceof Token && !prefilled.getAndSet(true)) {
            nodes.prefillDone();
          }
        })
        .onErrorResume(error -> Mono.just(cut(error)))
        .takeUntilOther(loss(nodes, prefilled).doOnNext(ending::set))
        .concatWith(Mono.fromSupplier(ending::get));
  }

  /** After the first token only the decode node knows whether it still needs its prefill node. */
  private Mono<Failed> loss(Assignment nodes, AtomicBoolean prefilled) {
    Mono<Failed> decode =
        watch
            .loss(nodes.decode().peer())
            .map(_ -> new Failed(Failure.NODE, "the decode node is down"));
    Mono<Failed> prefill =
        Mono.justOrEmpty(nodes.prefill())
            .flatMap(node -> watch.loss(node.peer()))
            .filter(_ -> !prefilled.get())
            .map(_ -> new Failed(Failure.HANDOFF, "the prefill node is down"));
    return Flux.merge(decode, prefill).next();
  }

  private static Duration deadlineAfter(GenerationEvent event) {
    return event.isLast() ? CLOSE_DEADLINE : EVENT_DEADLINE;
  }

  private static Failed cut(Throwable error) {
    String reason =
        error instanceof TimeoutException
            ? "nothing came for %d minutes".formatted(EVENT_DEADLINE.toMinutes())
            : NodeClient.explain(error);
    return new Failed(Failure.NODE, "the decode node's stream broke: " + reason);
  }

  private static void logFailure(AttemptId id, Assignment nodes, Verdict verdict) {
    if (verdict instanceof Verdict.Broken(Failed(Failure cause, String message))
        && (cause == Failure.NODE || cause == Failure.HANDOFF)) {
      log.warn("{} failed on {}: {}", id, nodes.decode().id(), message);
    }
  }
}
