package dev.baton.router.api;

import dev.baton.router.error.ApiException;
import dev.baton.router.intake.Bodies;
import dev.baton.router.pool.ForeignPool;
import dev.baton.router.pool.Pools;
import dev.baton.router.relay.Relays;
import dev.baton.router.relay.Upload;
import dev.baton.router.request.Endpoint;
import dev.baton.router.splice.Members;
import dev.baton.router.timeline.Recording;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Embeddings, reranking and scores, on every path that vLLM or SGLang has for them. */
@RestController
final class PoolingRoutes {
  private final Bodies bodies;
  private final Relays relays;
  private final Pools pools;
  private final Recorder recorder;

  PoolingRoutes(Bodies bodies, Relays relays, Pools pools, Recorder recorder) {
    this.bodies = bodies;
    this.relays = relays;
    this.pools = pools;
    this.recorder = recorder;
  }

  @PostMapping({"/v1/embeddings", "/v2/embed", "/encode"})
  Mono<Void> embeddings(ServerWebExchange exchange) {
    return serve(Endpoint.EMBEDDINGS, exchange);
  }

  @PostMapping({"/v1/rerank", "/v2/rerank", "/rerank"})
  Mono<Void> rerank(ServerWebExchange exchange) {
    return serve(Endpoint.RERANK, exchange);
  }

  @PostMapping({"/v1/score", "/score"})
  Mono<Void> score(ServerWebExchange exchange) {
    return serve(Endpoint.SCORE, exchange);
  }

  private Mono<Void> serve(Endpoint endpoint, ServerWebExchange exchange) {
    return Mono.using(
        () -> recorder.begin(endpoint, exchange),
        recording ->
            bodies
                .receive(
                    exchange.getRequest(),
                    body ->
                        relays.hold(
                            exchange, body, upload -> relay(endpoint, exchange, upload, recording)))
                .onErrorMap(new Call(exchange.getResponse(), recording)::fail),
        recording -> recorder.end(recording, exchange));
  }

  private Mono<Void> relay(
      Endpoint endpoint, ServerWebExchange exchange, Upload upload, Recording recording) {
    Members body = upload.members();
    if (pools.onlyBaton().isEmpty() && pools.serving(body) instanceof ForeignPool pool) {
      return relays.relay(pool, endpoint, exchange, upload, body, recording);
    }
    throw ApiException.badRequest(
        "unsupported_route",
        "model",
        "Baton's own engine only generates text. For %s, name the model of a vLLM or SGLang pool; --pools adds one."
            .formatted(endpoint.path()));
  }
}
