package dev.baton.router.metrics;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.baton.protocol.Failure;
import dev.baton.router.answer.Usage;
import dev.baton.router.timeline.ChoiceSummary;
import dev.baton.router.timeline.Phase;
import dev.baton.router.timeline.Tally;
import dev.baton.router.timeline.Timeline;
import dev.baton.routing.Attempt;
import dev.baton.routing.placement.Assignment;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Timer;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The meters of this router's requests to one pool. */
final class RequestMeters implements Tally {
  private final Instruments meters;
  private final OutcomeCounters outcomes;
  private final @Nullable VllmRequestMeters vllm;
  private final Counter promptTokens;
  private final Counter cachedTokens;
  private final Counter generatedTokens;
  private final Counter fallbacks;
  private final Counter moves;
  private final Timer firstToken;
  private final Timer tokenGap;
  private final Timer tokenizing;
  private final Map<Phase, Timer> phases = new EnumMap<>(Phase.class);

  /** {@code vllm} is null for other engines' workers, which report such series themselves. */
  RequestMeters(Instruments meters, boolean judges, @Nullable VllmRequestMeters vllm) {
    this.meters = meters;
    this.vllm = vllm;
    outcomes = new OutcomeCounters(meters, judges);
    promptTokens =
        meters.counter("baton.prompt.tokens", "Tokens of the prompts that were answered");
    cachedTokens =
        meters.counter("baton.cached.prompt.tokens", "Prompt tokens that were cache hits");
    generatedTokens = meters.counter("baton.generated.tokens", "Tokens of answers");
    fallbacks =
        meters.counter(
            "baton.local.prefill.fallbacks", "Attempts that wanted a prefill node and had none");
    moves = meters.counter("baton.moves", "Attempts that went on from a draining node's KV");
    firstToken =
        meters.timer(
            "baton.time.to.first.token",
            "From a request's arrival to its first token",
            Buckets.LATENCY);
    tokenGap = meters.timer("baton.inter.token", "Between two tokens of a choice", Buckets.GAP);
    tokenizing = phaseTimer("tokenize");
    List.of(Phase.values()).forEach(phase -> phases.put(phase, phaseTimer(phase.toString())));
    List.of(Failure.values()).forEach(this::retries);
    List.of(true, false).forEach(this::attempts);
  }

  @Override
  public void placed(Attempt attempt) {
    Assignment nodes = attempt.nodes();
    (nodes.isMove() ? moves : attempts(nodes.prefill().isPresent())).increment();
    if (nodes.isFallback()) {
      fallbacks.increment();
    }
    attempt.retryOf().map(this::retries).ifPresent(Counter::increment);
  }

  @Override
  public void phaseEnded(Phase phase, long nanos) {
    Objects.requireNonNull(phases.get(phase)).record(nanos, NANOSECONDS);
  }

  @Override
  public void tokenized(long nanos) {
    tokenizing.record(nanos, NANOSECONDS);
  }

  @Override
  public void firstToken(long nanos) {
    firstToken.record(nanos, NANOSECONDS);
  }

  @Override
  public void firstTokenOfChoice(long nanos) {
    if (vllm != null) {
      vllm.firstTokenOfChoice(nanos);
    }
  }

  @Override
  public void tokenGap(long nanos) {
    tokenGap.record(nanos, NANOSECONDS);
    if (vllm != null) {
      vllm.tokenGap(nanos);
    }
  }

  @Override
  public void used(Usage usage) {
    promptTokens.increment(usage.prompt());
    cachedTokens.increment(usage.cached());
    generatedTokens.increment(usage.completion());
  }

  @Override
  public void ended(Timeline request, List<ChoiceSummary> choices) {
    if (vllm != null) {
      vllm.ended(request, choices);
    }
    outcomes.ended(request, choices);
  }

  private Counter attempts(boolean remote) {
    return meters.counter(
        "baton.attempts",
        "Orders to decode nodes, by where the prompt is computed",
        "prefill",
        remote ? "remote" : "local");
  }

  private Counter retries(Failure cause) {
    return meters.counter(
        "baton.retries",
        "Attempts that followed a failed one, by its cause",
        "cause",
        OutcomeCounters.label(cause));
  }

  private Timer phaseTimer(String phase) {
    return meters.timer(
        "baton.phase", "Time in each phase of a request", Buckets.LATENCY, "phase", phase);
  }
}
