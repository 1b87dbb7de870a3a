package dev.baton.router.metrics;

import dev.baton.router.error.ApiException;
import java.util.Objects;
import java.util.concurrent.RejectedExecutionException;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.prometheus.PrometheusOutputFormat;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.prometheus.PrometheusScrapeEndpoint;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Calls Actuator's Prometheus endpoint on a thread of its own, so that no stream waits for it. */
@Component
final class Scraper implements AutoCloseable {
  /** Anyone may scrape. Far more than the collectors and gateways of one router. */
  private static final int MAX_WAITING = 256;

  private final Scheduler thread = Schedulers.newBoundedElastic(1, MAX_WAITING, "scrape");
  private final ClusterMeters cluster;
  private final PrometheusScrapeEndpoint endpoint;

  Scraper(ClusterMeters cluster, PrometheusScrapeEndpoint endpoint) {
    this.cluster = cluster;
    this.endpoint = endpoint;
  }

  Mono<byte[]> scrape(PrometheusOutputFormat format) {
    return Mono.fromCallable(
            () -> {
              cluster.refresh();
              return Objects.requireNonNull(endpoint.scrape(format, null).getBody());
            })
        .subscribeOn(thread)
        .onErrorMap(
            RejectedExecutionException.class,
            _ -> ApiException.unavailable("too many scrapes are waiting"));
  }

  @Override
  public void close() {
    thread.dispose();
  }
}
