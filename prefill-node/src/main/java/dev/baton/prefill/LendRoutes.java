package dev.baton.prefill;

import static dev.baton.rpc.Handlers.receive;
import static dev.baton.rpc.Handlers.reply;
import static dev.baton.rpc.Handlers.replyWhenDone;
import static dev.baton.rpc.Handlers.stream;

import dev.baton.handoff.Outlet;
import dev.baton.handoff.lend.Lender;
import dev.baton.handoff.service.NodeService;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Wire;
import dev.baton.protocol.lease.LeaseId;
import dev.baton.protocol.lease.LeaseRoutes;
import dev.baton.protocol.lease.LendEvent;
import dev.baton.protocol.lease.LendOrder;
import dev.baton.rpc.AttemptLog;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import reactor.netty.http.server.HttpServerRoutes;
import reactor.netty.http.websocket.WebsocketInbound;
import reactor.netty.http.websocket.WebsocketOutbound;

/** The routes that a borrower calls: of a prefill node, and of any node whose streams move away. */
public final class LendRoutes {
  private final NodeService service;
  private final Lender lender;

  public LendRoutes(NodeService service) {
    this.service = service;
    lender = service.lender();
  }

  public HttpServerRoutes addTo(HttpServerRoutes routes) {
    return routes
        .ws(LeaseRoutes.COMMIT, this::commit)
        .post(LeaseRoutes.RENEW, this::renew)
        .post(LeaseRoutes.LEND, this::lend)
        .get(LeaseRoutes.CARD, (_, out) -> reply(out, service.card()))
        .get(LeaseRoutes.REHEARSE, (_, out) -> stream(out, Rehearsal::play));
  }

  private Mono<Void> lend(HttpServerRequest in, HttpServerResponse out) {
    return receive(
        in,
        out,
        LendOrder.class,
        order ->
            stream(
                out,
                (Outlet<LendEvent> borrower) ->
                    lender.lend(
                        order,
                        AttemptLog.watch(order.generation(), borrower, LendRoutes::failureIn))));
  }

  private static GenerationEvent.@Nullable Failed failureIn(LendEvent event) {
    return event instanceof LendEvent.Relay(GenerationEvent.Failed failure) ? failure : null;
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
