package dev.baton.node;

import static dev.baton.rpc.Handlers.refuse;
import static dev.baton.rpc.Handlers.reply;
import static io.netty.handler.codec.http.HttpHeaderNames.CONTENT_TYPE;
import static io.netty.handler.codec.http.HttpResponseStatus.OK;
import static io.netty.handler.codec.http.HttpResponseStatus.SERVICE_UNAVAILABLE;
import static java.util.Objects.requireNonNull;

import dev.baton.handoff.service.NodeService;
import dev.baton.protocol.Wire;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import org.springframework.boot.health.actuate.endpoint.HealthEndpoint;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.prometheus.PrometheusOutputFormat;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.prometheus.PrometheusScrapeEndpoint;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.server.HttpServerResponse;
import reactor.netty.http.server.HttpServerRoutes;

/**
 * Actuator's health groups and Prometheus endpoint, on a node's plain Netty routes. They need no
 * token, so they tell nothing of any request.
 */
final class Probes implements AutoCloseable {
  private static final PrometheusOutputFormat FORMAT = PrometheusOutputFormat.CONTENT_TYPE_004;

  /** Anyone may scrape. Far more than the collectors of one node. */
  private static final int MAX_WAITING_SCRAPES = 64;

  /** On an event loop a scrape would hold up tokens and commits. */
  private final Scheduler scraper = Schedulers.newBoundedElastic(1, MAX_WAITING_SCRAPES, "scrape");

  private final NodeService service;
  private final HealthEndpoint health;
  private final PrometheusScrapeEndpoint prometheus;

  Probes(NodeService service, HealthEndpoint health, PrometheusScrapeEndpoint prometheus) {
    this.service = service;
    this.health = health;
    this.prometheus = prometheus;
  }

  /** An unproved connection has a deadline, which must not cut a later probe, so each is closed. */
  HttpServerRoutes addTo(HttpServerRoutes routes) {
    return routes
        .get(Wire.LIVE, (_, out) -> report("liveness", out.keepAlive(false)))
        .get(Wire.READY, (_, out) -> report("readiness", out.keepAlive(false)))
        .get(Wire.METRICS, (_, out) -> scrape(out.keepAlive(false)));
  }

  @Override
  public void close() {
    scraper.dispose();
  }

  private Mono<Void> report(String group, HttpServerResponse out) {
    boolean isUp = requireNonNull(health.healthForPath(group)).getStatus().equals(Status.UP);
    return reply(out.status(isUp ? OK : SERVICE_UNAVAILABLE), Map.of("state", service.state()));
  }

  private Mono<Void> scrape(HttpServerResponse out) {
    return Mono.fromCallable(() -> requireNonNull(prometheus.scrape(FORMAT, null).getBody()))
        .subscribeOn(scraper)
        .flatMap(text ->
            out.header(CONTENT_TYPE, FORMAT.getProducedMimeType().toString())
                .sendByteArray(Mono.just(text))
                .then())
        .onErrorResume(
            RejectedExecutionException.class,
            _ -> refuse(out, SERVICE_UNAVAILABLE, "too many scrapes are waiting"));
  }
}
