package dev.baton.router.api;

import dev.baton.router.error.ApiException;
import dev.baton.router.responses.InputItemPages;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The responses that this router remembers. */
@RestController
final class StoredResponseRoutes {
  private final Histories histories;
  private final WorkerResponseRoutes workers;

  StoredResponseRoutes(Histories histories, WorkerResponseRoutes workers) {
    this.workers = workers;
    this.histories = histories;
  }

  @GetMapping("/v1/responses/{id}")
  Mono<Void> retrieve(
      @PathVariable String id,
      @RequestParam Map<String, String> query,
      ServerWebExchange exchange) {
    Optional<Mono<Void>> forwarded = workers.retrieve(id, exchange);
    if (forwarded.isPresent()) {
      return forwarded.get();
    }
    if ("true".equals(query.get("stream"))) {
      throw ApiException.invalid("stream", "must be false: a response's events are not kept");
    }
    return reply(exchange, () -> histories.of(exchange).retrieve(id));
  }

  @DeleteMapping("/v1/responses/{id}")
  Mono<Void> delete(@PathVariable String id, ServerWebExchange exchange) {
    workers.requireNotAWorkers(id);
    return reply(exchange, () -> histories.of(exchange).delete(id));
  }

  @GetMapping("/v1/responses/{id}/input_items")
  Mono<Void> inputItems(
      @PathVariable String id,
      @RequestParam Map<String, String> query,
      ServerWebExchange exchange) {
    workers.requireNotAWorkers(id);
    return reply(exchange, () -> InputItemPages.page(histories.of(exchange), id, query));
  }

  /** A stored response may be as long as a body. */
  private static Mono<Void> reply(ServerWebExchange exchange, Callable<Object> json) {
    return Mono.fromCallable(json)
        .flatMap(body -> Replies.json(exchange.getResponse(), body))
        .subscribeOn(AnswerWriter.LONG_ANSWERS);
  }
}
