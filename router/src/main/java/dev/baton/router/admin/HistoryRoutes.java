package dev.baton.router.admin;

import dev.baton.router.api.Replies;
import dev.baton.router.error.ApiException;
import dev.baton.router.history.History;
import dev.baton.router.history.Point;
import dev.baton.router.latency.ResolvedLimits;
import dev.baton.router.pool.Pool;
import dev.baton.router.pool.Pools;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Shows each pool's figures of the last minutes. */
@RestController
final class HistoryRoutes {
  private final Pools pools;
  private final History history;

  /** A limit is null if there is none. The default on the first token grows with the prompt. */
  record PoolView(
      String name,
      @Nullable Double ttftLimitMs,
      boolean ttftLimitGrows,
      @Nullable Double gapLimitMs,
      List<Point> points) {}

  HistoryRoutes(Pools pools, History history) {
    this.pools = pools;
    this.history = history;
  }

  @GetMapping("/admin/history")
  Mono<Void> history(@RequestParam(defaultValue = "0") String after, ServerHttpResponse response) {
    if (!after.matches("\\d{1,18}")) {
      throw ApiException.invalid("after", "must be milliseconds since 1970, like a point's 'at'");
    }
    long at = Long.parseLong(after);
    return Replies.json(
        response, Map.of("pools", pools.all().stream().map(pool -> view(pool, at)).toList()));
  }

  private PoolView view(Pool pool, long after) {
    ResolvedLimits limits = ResolvedLimits.inForce(pool);
    return new PoolView(
        pool.name(),
        ifFinite(limits.ttftMillis()),
        pool.limits().ttft() == null,
        ifFinite(limits.gapMillis()),
        history.of(pool).after(after));
  }

  private static @Nullable Double ifFinite(double millis) {
    return Double.isFinite(millis) ? millis : null;
  }
}
