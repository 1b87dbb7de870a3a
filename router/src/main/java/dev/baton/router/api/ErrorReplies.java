package dev.baton.router.api;

import dev.baton.router.error.ApiException;
import dev.baton.router.error.ErrorShape;
import java.util.Locale;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebExceptionHandler;
import reactor.core.publisher.Mono;
import reactor.netty.channel.AbortedException;

/** Puts every error, Spring's own included, into the shape of its route's API. */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE)
public final class ErrorReplies implements WebExceptionHandler {
  private static final Logger log = LoggerFactory.getLogger(ErrorReplies.class);

  @Override
  public Mono<Void> handle(ServerWebExchange exchange, Throwable error) {
    ServerHttpResponse response = exchange.getResponse();
    if (response.isCommitted() || error instanceof AbortedException) {
      log.debug("a client has gone", error);
      Replies.hangUp(response);
      return Mono.empty();
    }
    ApiException reply;
    if (error instanceof ResponseStatusException refusal) {
      response.getHeaders().putAll(refusal.getHeaders());
      reply = translate(refusal, exchange.getRequest());
    } else {
      reply = translate(error, RequestIds.of(exchange));
    }
    reply
        .retryAfter()
        .ifPresent(wait ->
            response.getHeaders().set(HttpHeaders.RETRY_AFTER, Long.toString(wait.toSeconds())));
    if (reply.status().isSameCodeAs(HttpStatus.REQUEST_TIMEOUT)) {
      response.getHeaders().setConnection("close");
    }
    response.setStatusCode(reply.status());
    return Replies.json(
        response, ErrorShape.forPath(exchange.getRequest().getPath().value()).body(reply));
  }

  /** Anything but an {@link ApiException} is the router's own fault, and is logged. */
  public static ApiException translate(Throwable error, String requestId) {
    if (error instanceof ApiException known) {
      return known;
    }
    log.error("{} failed unexpectedly", requestId, error);
    String message = "The router failed unexpectedly. Its log has the cause.";
    return new ApiException(HttpStatus.INTERNAL_SERVER_ERROR, "internal_error", null, message);
  }

  private static ApiException translate(ResponseStatusException error, ServerHttpRequest request) {
    HttpStatus status = HttpStatus.valueOf(error.getStatusCode().value());
    String route = ApiException.excerpt(request.getMethod() + " " + request.getPath().value());
    String advice =
        switch (status) {
          case NOT_FOUND ->
              " The routes that generate are /v1/chat/completions, /v1/completions, /v1/responses"
                  + " and /v1/messages.";
          case METHOD_NOT_ALLOWED -> " Use " + error.getHeaders().getFirst(HttpHeaders.ALLOW) + ".";
          default -> "";
        };
    String message = "%s: %s.%s".formatted(status.getReasonPhrase(), route, advice);
    return new ApiException(status, status.name().toLowerCase(Locale.ROOT), null, message);
  }
}
