package dev.baton.decode;

import static dev.baton.rpc.Handlers.receive;
import static dev.baton.rpc.Handlers.stream;

import dev.baton.handoff.Outlet;
import dev.baton.handoff.pull.Puller;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Introduction;
import dev.baton.protocol.Wire;
import dev.baton.rpc.AttemptLog;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import reactor.netty.http.server.HttpServerRoutes;

/** The routes by which a router has a node generate, and pull the blocks for it. */
public final class PullRoutes {
  private final Puller puller;

  public PullRoutes(Puller puller) {
    this.puller = puller;
  }

  public HttpServerRoutes addTo(HttpServerRoutes routes) {
    return routes
        .post(Wire.GENERATE, this::generate)
        .post(Wire.MEET, this::meet)
        .post(Wire.YIELD, this::requestYield);
  }

  private Mono<Void> requestYield(HttpServerRequest in, HttpServerResponse out) {
    return receive(
        in, out, AttemptId.class, attempt -> Mono.fromRunnable(() -> puller.requestYield(attempt)));
  }

  private Mono<Void> generate(HttpServerRequest in, HttpServerResponse out) {
    return receive(
        in,
        out,
        DecodeOrder.class,
        order ->
            stream(
                out,
                (Outlet<GenerationEvent> router) ->
                    puller.generate(
                        order,
                        AttemptLog.watch(order.generation(), router, PullRoutes::failureIn))));
  }

  private static GenerationEvent.@Nullable Failed failureIn(GenerationEvent event) {
    return event instanceof GenerationEvent.Failed failure ? failure : null;
  }

  private Mono<Void> meet(HttpServerRequest in, HttpServerResponse out) {
    return receive(
        in, out, Introduction.class, met -> Mono.fromRunnable(() -> puller.meet(met.prefills())));
  }
}
