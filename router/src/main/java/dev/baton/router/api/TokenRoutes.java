package dev.baton.router.api;

import dev.baton.router.pool.BatonPool;
import dev.baton.router.pool.ForeignPool;
import dev.baton.router.pool.Pool;
import dev.baton.router.pool.Pools;
import dev.baton.router.request.Limits;
import dev.baton.router.splice.Members;
import io.netty.buffer.Unpooled;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Text to token ids and back, in vLLM's shapes. Only a foreign pool needs a node for that. */
@RestController
final class TokenRoutes {
  private final Intake intake;
  private final Pools pools;
  private final Limits limits;

  TokenRoutes(Intake intake, Pools pools, Limits limits) {
    this.intake = intake;
    this.pools = pools;
    this.limits = limits;
  }

  @PostMapping("/tokenize")
  Mono<Void> tokenize(ServerWebExchange exchange) {
    return serve(
        exchange,
        "/tokenize",
        (pool, body) ->
            describe(pool, pool.model().tokenize(pool.model().parser().parseTokenize(body))));
  }

  @PostMapping("/detokenize")
  Mono<Void> detokenize(ServerWebExchange exchange) {
    return serve(
        exchange,
        "/detokenize",
        (pool, body) ->
            Map.of("prompt", pool.model().detokenize(pool.model().parser().parseDetokenize(body))));
  }

  private static ObjectNode describe(BatonPool pool, int[] tokens) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("count", tokens.length)
        .put("max_model_len", pool.models().getFirst().maxModelLength());
    return json.putPOJO("tokens", tokens).putNull("token_strs");
  }

  /** The answer is as long as the body, so it too is written away from the event loops. */
  private Mono<Void> serve(
      ServerWebExchange exchange, String route, BiFunction<BatonPool, byte[], Object> work) {
    ServerHttpResponse response = exchange.getResponse();
    return intake
        .read(
            exchange.getRequest(),
            body ->
                switch (poolFor(body)) {
                  case BatonPool pool ->
                      Mono.just(
                          ResponseEntity.ok(
                              JsonMapper.shared().writeValueAsBytes(work.apply(pool, body))));
                  case ForeignPool pool -> pool.workers().ask(route, body);
                })
        .flatMap(answer -> answer)
        .flatMap(answer -> {
          response.setStatusCode(answer.getStatusCode());
          return Replies.bytes(
              response,
              MediaType.APPLICATION_JSON,
              Objects.requireNonNullElse(answer.getBody(), new byte[0]));
        });
  }

  private Pool poolFor(byte[] body) {
    return pools
        .onlyBaton()
        .map(Pool.class::cast)
        .orElseGet(
            () -> pools.serving(Members.of(Unpooled.wrappedBuffer(body), limits.maxJsonDepth())));
  }
}
