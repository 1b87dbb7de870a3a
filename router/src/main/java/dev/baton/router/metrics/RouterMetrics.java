package dev.baton.router.metrics;

import dev.baton.router.nodes.Breakers;
import dev.baton.routing.Attempt;
import dev.baton.routing.Routing;
import dev.baton.routing.placement.Assignment;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Timer;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.springframework.stereotype.Component;

/** Every meter of the router. No label takes its value from a client. */
@Component
public final class RouterMetrics {
  private static final Duration[] FIRST_TOKEN_BUCKETS =
      LongStream.of(10, 25, 50, 100, 250, 500, 1_000, 2_500, 5_000, 10_000, 30_000, 120_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final AtomicInteger inFlight = new AtomicInteger();
  private final Counter promptTokens = registry.counter("baton.prompt.tokens");
  private final Counter cachedTokens = registry.counter("baton.cached.prompt.tokens");
  private final Counter generatedTokens = registry.counter("baton.generated.tokens");
  private final Counter fallbacks = registry.counter("baton.local.prefill.fallbacks");
  private final Counter moves = registry.counter("baton.moves");
  private final Timer firstToken =
      Timer.builder("baton.time.to.first.token")
          .serviceLevelObjectives(FIRST_TOKEN_BUCKETS)
          .register(registry);
  private final ClusterGauges clusterGauges;

  RouterMetrics(Routing routing, Breakers breakers) {
    this.clusterGauges = new ClusterGauges(routing, breakers, registry);
    registry.gauge("baton.queued", routing, Routing::queued);
    registry.gauge("baton.cache.index.bytes", routing, Routing::indexBytes);
    registry.gauge("baton.requests.in.flight", inFlight);
  }

  public void requestBegan() {
    inFlight.incrementAndGet();
  }

  public void requestEnded(Enum<?> endpoint, String status) {
    inFlight.decrementAndGet();
    registry.counter("baton.requests", "endpoint", label(endpoint), "status", status).increment();
  }

  public void firstToken(Duration wait) {
    firstToken.record(wait);
  }

  public void tokens(int prompt, int cached, int generated) {
    promptTokens.increment(prompt);
    cachedTokens.increment(cached);
    generatedTokens.increment(generated);
  }

  public void attempt(Attempt attempt) {
    Assignment nodes = attempt.nodes();
    if (nodes.isMove()) {
      moves.increment();
    } else {
      registry
          .counter("baton.attempts", "prefill", nodes.prefill().isPresent() ? "remote" : "local")
          .increment();
    }
    if (nodes.isFallback()) {
      fallbacks.increment();
    }
    attempt
        .retryOf()
        .ifPresent(cause -> registry.counter("baton.retries", "cause", label(cause)).increment());
  }

  /** All meters, in Prometheus' text format. */
  public synchronized String scrape() {
    clusterGauges.refresh();
    return registry.scrape();
  }

  private static String label(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }
}
