package dev.baton.decode;

import static dev.baton.node.Handlers.receive;
import static dev.baton.node.Handlers.reply;
import static dev.baton.node.Handlers.stream;

import dev.baton.engine.agent.AgentThread;
import dev.baton.handoff.Outlet;
import dev.baton.handoff.pull.PullContext;
import dev.baton.handoff.pull.Puller;
import dev.baton.node.Node;
import dev.baton.node.NodeSettings;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Introduction;
import dev.baton.protocol.Wire;
import dev.baton.protocol.lease.LeaseRoutes;
import org.springframework.boot.reactor.netty.NettyRouteProvider;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import reactor.netty.http.server.HttpServerRoutes;

/** A decode node's routes. */
final class DecodeRoutes implements NettyRouteProvider {
  private final Node node;
  private final Puller puller;

  DecodeRoutes(Node node, NodeSettings settings) {
    this.node = node;
    PullContext context =
        new PullContext(
            node.fingerprint(),
            node.engine(),
            new HttpLenders(),
            settings.handoff(),
            node.handoffMailbox(),
            AgentThread.CLOCK);
    puller = new Puller(node.id(), context, node.transfer());
    node.startHandoff(puller);
  }

  @Override
  public HttpServerRoutes apply(HttpServerRoutes routes) {
    return routes
        .get(Wire.STATUS, (_, out) -> reply(out, node.status(puller.links())))
        .post(Wire.GENERATE, this::generate)
        .post(Wire.MEET, this::meet)
        .get(LeaseRoutes.CARD, (_, out) -> reply(out, node.card()));
  }

  private Mono<Void> generate(HttpServerRequest in, HttpServerResponse out) {
    return receive(
        in,
        out,
        DecodeOrder.class,
        order -> stream(out, (Outlet<GenerationEvent> router) -> puller.generate(order, router)));
  }

  private Mono<Void> meet(HttpServerRequest in, HttpServerResponse out) {
    return receive(
        in, out, Introduction.class, met -> Mono.fromRunnable(() -> puller.meet(met.prefills())));
  }
}
