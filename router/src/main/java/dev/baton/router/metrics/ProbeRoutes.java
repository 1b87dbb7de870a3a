package dev.baton.router.metrics;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.baton.router.api.Replies;
import dev.baton.router.error.ApiException;
import java.util.Map;
import org.springframework.boot.health.actuate.endpoint.CompositeHealthDescriptor;
import org.springframework.boot.health.actuate.endpoint.HealthEndpoint;
import org.springframework.boot.health.actuate.endpoint.IndicatedHealthDescriptor;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.prometheus.PrometheusOutputFormat;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/**
 * Actuator's health groups and Prometheus endpoint, at vLLM's paths and with the API's errors.
 * These routes need no secret. Actuator's own mapping is not loaded, so no setting can expose more.
 */
@RestController
final class ProbeRoutes {
  private static final PrometheusOutputFormat FORMAT = PrometheusOutputFormat.CONTENT_TYPE_004;

  private final HealthEndpoint health;
  private final Scraper scraper;

  ProbeRoutes(HealthEndpoint health, Scraper scraper) {
    this.health = health;
    this.scraper = scraper;
  }

  @GetMapping("/health")
  Mono<Void> health(ServerHttpResponse response) {
    return report("readiness", response);
  }

  @GetMapping("/live")
  Mono<Void> live(ServerHttpResponse response) {
    return report("liveness", response);
  }

  @GetMapping("/metrics")
  Mono<Void> metrics(ServerHttpResponse response) {
    MediaType type = MediaType.asMediaType(FORMAT.getProducedMimeType());
    return scraper.scrape(FORMAT).flatMap(text -> Replies.bytes(response, type, text));
  }

  private Mono<Void> report(String name, ServerHttpResponse response) {
    var group = (CompositeHealthDescriptor) requireNonNull(health.healthForPath(name));
    if (group.getStatus().equals(Status.UP)) {
      return Replies.json(response, Map.of("status", "ok"));
    }
    String reasons =
        requireNonNull(group.getComponents()).values().stream()
            .flatMap(part -> ((IndicatedHealthDescriptor) part).getDetails().values().stream())
            .map(String::valueOf)
            .collect(joining("; "));
    return Mono.error(ApiException.unavailable(reasons));
  }
}
