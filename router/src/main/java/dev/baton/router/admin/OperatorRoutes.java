package dev.baton.router.admin;

import dev.baton.router.api.Replies;
import dev.baton.router.dispatch.NodeWatch;
import dev.baton.router.error.ApiException;
import dev.baton.router.metrics.RouterMetrics;
import dev.baton.routing.cluster.Cluster;
import dev.baton.routing.placement.Placer;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** What probes, Prometheus and operators ask. */
@RestController
final class OperatorRoutes {
  private static final MediaType PROMETHEUS_TEXT =
      MediaType.parseMediaType("text/plain;version=0.0.4;charset=utf-8");

  private final Cluster cluster;
  private final Placer placer;
  private final NodeWatch watch;
  private final RouterMetrics metrics;

  OperatorRoutes(Cluster cluster, Placer placer, NodeWatch watch, RouterMetrics metrics) {
    this.cluster = cluster;
    this.placer = placer;
    this.watch = watch;
    this.metrics = metrics;
  }

  @GetMapping("/health")
  Mono<Void> health(ServerHttpResponse response) {
    Optional<String> obstacle = placer.obstacle();
    return obstacle.isPresent()
        ? Mono.error(ApiException.unavailable(obstacle.get()))
        : Replies.json(response, Map.of("status", "ok"));
  }

  @GetMapping("/metrics")
  Mono<Void> metrics(ServerHttpResponse response) {
    byte[] text = metrics.scrape().getBytes(StandardCharsets.UTF_8);
    return Replies.bytes(response, PROMETHEUS_TEXT, text);
  }

  @GetMapping("/admin/cluster")
  Mono<Void> cluster(ServerHttpResponse response) {
    return watch.refresh().then(Mono.defer(() -> Replies.json(response, ClusterView.of(cluster))));
  }
}
