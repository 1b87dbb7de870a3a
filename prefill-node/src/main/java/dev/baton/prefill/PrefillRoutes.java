package dev.baton.prefill;

import static dev.baton.node.Handlers.receive;
import static dev.baton.node.Handlers.reply;
import static dev.baton.node.Handlers.replyWhenDone;
import static dev.baton.node.Handlers.stream;

import dev.baton.engine.agent.AgentThread;
import dev.baton.handoff.Outlet;
import dev.baton.handoff.lend.Lender;
import dev.baton.node.Node;
import dev.baton.node.NodeSettings;
import dev.baton.protocol.Wire;
import dev.baton.protocol.lease.LeaseId;
import dev.baton.protocol.lease.LeaseRoutes;
import dev.baton.protocol.lease.LendEvent;
import dev.baton.protocol.lease.LendOrder;
import java.util.List;
import org.springframework.boot.reactor.netty.NettyRouteProvider;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import reactor.netty.http.server.HttpServerRoutes;
import reactor.netty.http.websocket.WebsocketInbound;
import reactor.netty.http.websocket.WebsocketOutbound;

/** A prefill node's routes. */
final class PrefillRoutes implements NettyRouteProvider {
  private final Node node;
  private final Lender lender;

  PrefillRoutes(Node node, NodeSettings settings) {
    this.node = node;
    lender =
        new Lender(
            node.card(),
            node.engine(),
            settings.handoff().leaseTerm(),
            node.handoffMailbox(),
            AgentThread.CLOCK);
    node.startHandoff(lender);
  }

  @Override
  public HttpServerRoutes apply(HttpServerRoutes routes) {
    return routes
        .get(Wire.STATUS, (_, out) -> reply(out, node.status(List.of())))
        .ws(LeaseRoutes.COMMIT, this::commit)
        .post(LeaseRoutes.RENEW, this::renew)
        .post(LeaseRoutes.LEND, this::lend)
        .get(LeaseRoutes.CARD, (_, out) -> reply(out, node.card()))
        .get(LeaseRoutes.REHEARSE, (_, out) -> stream(out, Rehearsal::play));
  }

  private Mono<Void> lend(HttpServerRequest in, HttpServerResponse out) {
    return receive(
        in,
        out,
        LendOrder.class,
        order -> stream(out, (Outlet<LendEvent> borrower) -> lender.lend(order, borrower)));
  }

  private Mono<Void> renew(HttpServerRequest in, HttpServerResponse out) {
    return receive(in, out, LeaseId.class, lease -> replyWhenDone(out, lender.renew(lease)));
  }

  private Mono<Void> commit(WebsocketInbound in, WebsocketOutbound out) {
    return out.sendByteArray(
            in.aggregateFrames()
                .receive()
                .asByteArray()
                .map(lease -> Wire.JSON.readValue(lease, LeaseId.class))
                .flatMapSequential(lease -> Mono.fromFuture(lender.commit(lease), true))
                .map(Wire.JSON::writeValueAsBytes))
        .then();
  }
}
