package dev.baton.router.discovery;

import dev.baton.protocol.trust.Join;
import dev.baton.router.api.Replies;
import dev.baton.router.error.ApiException;
import java.time.Duration;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Where nodes join and leave. These routes take a proof of the cluster token, and no API key. */
@RestController
final class JoinRoutes {
  private static final Logger log = LoggerFactory.getLogger(JoinRoutes.class);

  /** A refused node keeps trying, and a stranger could fill the log. Each node logs its own. */
  private static final Duration WARNING_SPACING = Duration.ofMinutes(1);

  private final JoinGuard guard;
  private final Joins joins;
  private long nextWarningNanos = System.nanoTime();

  JoinRoutes(JoinGuard guard, Joins joins) {
    this.guard = guard;
    this.joins = joins;
  }

  @PostMapping(Join.JOIN)
  Mono<Void> join(ServerHttpRequest request, ServerHttpResponse response) {
    return Mono.defer(() -> joins.join(guard.caller(Join.JOIN, request)))
        .doOnError(ApiException.class, refusal -> warn(request, refusal))
        .flatMap(pool -> Replies.json(response, Map.of("pool", pool)));
  }

  @PostMapping(Join.LEAVE)
  Mono<Void> leave(ServerHttpRequest request, ServerHttpResponse response) {
    joins.leave(guard.caller(Join.LEAVE, request));
    return Replies.json(response, Map.of());
  }

  private synchronized void warn(ServerHttpRequest request, ApiException refusal) {
    long now = System.nanoTime();
    if (now - nextWarningNanos >= 0) {
      nextWarningNanos = now + WARNING_SPACING.toNanos();
      log.warn("a join from {} is refused: {}", request.getRemoteAddress(), refusal.getMessage());
    }
  }
}
