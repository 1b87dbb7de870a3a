package dev.baton.router.admin;

import dev.baton.router.api.Replies;
import dev.baton.router.error.ApiException;
import dev.baton.router.metrics.RouterMetrics;
import dev.baton.router.pool.Pools;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** What probes and Prometheus ask. These routes need no secret. */
@RestController
final class ProbeRoutes {
  private static final MediaType PROMETHEUS_TEXT =
      MediaType.parseMediaType("text/plain;version=0.0.4;charset=utf-8");

  private final Pools pools;
  private final RouterMetrics metrics;

  ProbeRoutes(Pools pools, RouterMetrics metrics) {
    this.pools = pools;
    this.metrics = metrics;
  }

  @GetMapping("/health")
  Mono<Void> health(ServerHttpResponse response) {
    Optional<String> obstacle = pools.obstacle();
    return obstacle.isPresent()
        ? Mono.error(ApiException.unavailable(obstacle.get()))
        : Replies.json(response, Map.of("status", "ok"));
  }

  /** Holds with no node and while the router stops, since a restart would cure neither. */
  @GetMapping("/live")
  Mono<Void> live(ServerHttpResponse response) {
    return Replies.json(response, Map.of("status", "ok"));
  }

  @GetMapping("/metrics")
  Mono<Void> metrics(ServerHttpResponse response) {
    byte[] text = metrics.scrape().getBytes(StandardCharsets.UTF_8);
    return Replies.bytes(response, PROMETHEUS_TEXT, text);
  }
}
