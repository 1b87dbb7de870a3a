package dev.baton.router.metrics;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.baton.protocol.Failure;
import dev.baton.router.answer.Usage;
import dev.baton.router.nodes.Breakers;
import dev.baton.router.pool.BatonPool;
import dev.baton.router.pool.Pool;
import dev.baton.router.pool.Pools;
import dev.baton.router.request.Endpoint;
import dev.baton.router.timeline.Phase;
import dev.baton.router.timeline.Tally;
import dev.baton.router.timeline.Timeline;
import dev.baton.router.timeline.Timelines;
import dev.baton.routing.Attempt;
import dev.baton.routing.placement.Assignment;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The meters of this router's requests. No label takes its value from a client. */
@Component
public final class RouterMetrics implements Tally {
  /** From a GPU's decode step to a long prompt on a CPU. */
  private static final Duration[] BUCKETS =
      DoubleStream.of(
              1, 2.5, 5, 10, 25, 50, 100, 250, 500, 1e3, 2.5e3, 5e3, 10e3, 30e3, 60e3, 120e3, 600e3)
          .mapToObj(millis -> Duration.ofNanos((long) (millis * 1e6)))
          .toArray(Duration[]::new);

  /** Counters start at 0, for Prometheus does not see the rise of one that appears at 1. */
  private static final List<Integer> USUAL_STATUSES = List.of(200, 400, 422, 429, 499, 500, 503);

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Counter promptTokens =
      counter("baton.prompt.tokens", "Tokens of the prompts that were answered");
  private final Counter cachedTokens =
      counter("baton.cached.prompt.tokens", "Prompt tokens that were cache hits");
  private final Counter generatedTokens = counter("baton.generated.tokens", "Tokens of answers");
  private final Counter fallbacks =
      counter("baton.local.prefill.fallbacks", "Attempts that wanted a prefill node and had none");
  private final Counter moves =
      counter("baton.moves", "Attempts that went on from a draining node's KV");
  private final Timer firstToken =
      timer("baton.time.to.first.token", "From a request's arrival to its first token");
  private final Timer tokenGap = timer("baton.inter.token", "Between two tokens of a choice");
  private final Timer tokenizing = phaseTimer("tokenize");
  private final Map<Phase, Timer> phases = new EnumMap<>(Phase.class);
  private final Pools pools;
  private final Breakers breakers;
  private final VerdictCounters verdicts;

  RouterMetrics(Pools pools, Breakers breakers, Timelines timelines) {
    this.pools = pools;
    this.breakers = breakers;
    gauge("baton.requests.in.flight", "Requests that have not ended", timelines::inFlight);
    gauge("baton.requests.queued", "Choices that wait in the router for a node", pools::queued);
    gauge("baton.cache.index.bytes", "Memory of the index of the nodes' caches", pools::indexBytes);
    for (Phase phase : Phase.values()) {
      phases.put(phase, phaseTimer(phase.toString()));
    }
    for (Endpoint endpoint : Endpoint.values()) {
      USUAL_STATUSES.forEach(status -> requests(label(endpoint), status));
    }
    List.of(Failure.values()).forEach(this::retries);
    List.of(true, false).forEach(this::attempts);
    verdicts = new VerdictCounters(registry, pools);
    for (Pool pool : pools.all()) {
      if (pool instanceof BatonPool) {
        new RoleCounters(registry, ClusterMeters.tagsOf(pool, pools))
            .follow(pool.routing().roles());
      }
    }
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
  public void tokenGap(long nanos) {
    tokenGap.record(nanos, NANOSECONDS);
  }

  @Override
  public void used(Usage usage) {
    promptTokens.increment(usage.prompt());
    cachedTokens.increment(usage.cached());
    generatedTokens.increment(usage.completion());
  }

  public void ended(Timeline request, @Nullable Pool pool) {
    if (request.missed() != null) {
      verdicts.count(pool, request.missed());
    }
    requests(request.endpoint(), Objects.requireNonNull(request.status())).increment();
  }

  /** These meters and the cluster's, in Prometheus' text format. */
  public String scrape() {
    return registry.scrape() + ClusterMeters.scrape(pools, breakers);
  }

  private Counter requests(String endpoint, int status) {
    return counter(
        "baton.requests",
        "Requests that have ended",
        "endpoint",
        endpoint,
        "status",
        Integer.toString(status));
  }

  private Counter attempts(boolean remote) {
    return counter(
        "baton.attempts",
        "Orders to decode nodes, by where the prompt is computed",
        "prefill",
        remote ? "remote" : "local");
  }

  private Counter retries(Failure cause) {
    return counter(
        "baton.retries",
        "Attempts that followed a failed one, by its cause",
        "cause",
        label(cause));
  }

  private Timer phaseTimer(String phase) {
    return timer("baton.phase", "Time in each phase of a request", "phase", phase);
  }

  private Counter counter(String name, String help, String... tags) {
    return Counter.builder(name).description(help).tags(tags).register(registry);
  }

  private Timer timer(String name, String help, String... tags) {
    return Timer.builder(name)
        .description(help)
        .tags(tags)
        .serviceLevelObjectives(BUCKETS)
        .register(registry);
  }

  private void gauge(String name, String help, Supplier<Number> value) {
    Gauge.builder(name, value).description(help).register(registry);
  }

  private static String label(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }
}
