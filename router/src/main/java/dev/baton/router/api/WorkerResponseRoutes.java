package dev.baton.router.api;

import dev.baton.router.error.ApiException;
import dev.baton.router.pool.ForeignPool;
import dev.baton.router.pool.Pools;
import dev.baton.router.relay.ResponseIds;
import dev.baton.router.request.Endpoint;
import java.net.URI;
import java.util.Objects;
import java.util.Optional;
import org.springframework.http.HttpMethod;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The responses that foreign workers store. Their engines can only retrieve and cancel one. */
@RestController
final class WorkerResponseRoutes {
  private record Maker(ForeignPool pool, URI worker) {}

  private final Pools pools;

  WorkerResponseRoutes(Pools pools) {
    this.pools = pools;
  }

  @PostMapping("/v1/responses/{id}/cancel")
  Mono<Void> cancel(@PathVariable String id, ServerWebExchange exchange) {
    String message =
        "Only a background response of a worker that is in a vLLM or SGLang pool can be cancelled. To stop any other, close its connection.";
    Maker maker =
        makerOf(id)
            .orElseThrow(() -> ApiException.badRequest("not_cancellable", "response_id", message));
    return forward(maker, HttpMethod.POST, id + "/cancel", exchange);
  }

  /** Empty unless a worker has made the response. */
  Optional<Mono<Void>> retrieve(String id, ServerWebExchange exchange) {
    return makerOf(id).map(maker -> forward(maker, HttpMethod.GET, id, exchange));
  }

  /** For the routes that no worker has. */
  void requireNotAWorkers(String id) {
    if (makerOf(id).isPresent()) {
      throw ApiException.badRequest(
          "unsupported_route",
          "response_id",
          "A worker has made this response, and its engine can only retrieve or cancel one.");
    }
  }

  private Optional<Maker> makerOf(String id) {
    return pools.all().stream()
        .<Maker>mapMulti((each, found) -> {
          if (each instanceof ForeignPool pool) {
            ResponseIds.maker(pool, id).ifPresent(worker -> found.accept(new Maker(pool, worker)));
          }
        })
        .findFirst();
  }

  private static Mono<Void> forward(
      Maker maker, HttpMethod method, String path, ServerWebExchange exchange) {
    String query = exchange.getRequest().getURI().getRawQuery();
    URI url =
        maker
            .worker()
            .resolve(Endpoint.RESPONSES.path() + "/" + path + (query == null ? "" : "?" + query));
    ServerHttpResponse response = exchange.getResponse();
    return maker
        .pool()
        .workers()
        .forward(method, url)
        .flatMap(answer -> {
          response.setStatusCode(answer.getStatusCode());
          response.getHeaders().setContentType(answer.getHeaders().getContentType());
          return response.writeWith(Objects.requireNonNull(answer.getBody()));
        });
  }
}
