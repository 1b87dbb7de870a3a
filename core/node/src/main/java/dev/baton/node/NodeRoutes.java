package dev.baton.node;

import static dev.baton.node.Handlers.receive;
import static dev.baton.node.Handlers.reply;
import static dev.baton.node.Handlers.replyWhenDone;
import static dev.baton.node.Handlers.stream;

import dev.baton.handoff.Outlet;
import dev.baton.handoff.service.NodeService;
import dev.baton.protocol.CacheEvent;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Wire;
import dev.baton.protocol.lease.LeaseId;
import dev.baton.protocol.lease.LeaseRoutes;
import dev.baton.protocol.lease.LendEvent;
import dev.baton.protocol.lease.LendOrder;
import dev.baton.protocol.trust.Trust;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.reactor.netty.NettyRouteProvider;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import reactor.netty.http.server.HttpServerRoutes;
import reactor.netty.http.websocket.WebsocketInbound;
import reactor.netty.http.websocket.WebsocketOutbound;

/** The routes of every node. They come first, so that the guard covers a role's own as well. */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class NodeRoutes implements NettyRouteProvider {
  /** Unsent changes, beyond a snapshot, at which a reader of the cache stream is cut off. */
  private static final int MAX_UNSENT_CHANGES = 1024;

  private final NodeService service;
  private final Trust trust;
  private final int cacheBacklog;

  NodeRoutes(NodeService service, Trust trust) {
    this.service = service;
    this.trust = trust;
    cacheBacklog = service.status().blocks().total() / CacheEvent.MAX_HASHES + MAX_UNSENT_CHANGES;
  }

  @Override
  public HttpServerRoutes apply(HttpServerRoutes routes) {
    Probes.add(routes, service);
    Guard.add(routes, trust);
    return routes
        .get(Wire.STATUS, (_, out) -> reply(out, service.status()))
        .ws(LeaseRoutes.COMMIT, this::commit)
        .post(LeaseRoutes.RENEW, this::renew)
        .post(LeaseRoutes.LEND, this::lend)
        .get(LeaseRoutes.CARD, (_, out) -> reply(out, service.card()))
        .get(LeaseRoutes.REHEARSE, (_, out) -> stream(out, Rehearsal::play))
        .get(Wire.CACHE, (_, out) -> stream(out, cacheBacklog, service::watchCache))
        .post(Wire.DRAIN, (_, out) -> change(out, service::drain))
        .post(Wire.CORDON, (_, out) -> change(out, () -> service.cordon(true)))
        .post(Wire.UNCORDON, (_, out) -> change(out, () -> service.cordon(false)));
  }

  private Mono<Void> change(HttpServerResponse out, Runnable change) {
    change.run();
    return reply(out, service.status());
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
                    service
                        .lender()
                        .lend(
                            order,
                            AttemptLog.watch(
                                order.generation(), borrower, NodeRoutes::failureIn))));
  }

  private static GenerationEvent.@Nullable Failed failureIn(LendEvent event) {
    return event instanceof LendEvent.Relay(GenerationEvent.Failed failure) ? failure : null;
  }

  private Mono<Void> renew(HttpServerRequest in, HttpServerResponse out) {
    return receive(
        in, out, LeaseId.class, lease -> replyWhenDone(out, service.lender().renew(lease)));
  }

  private Mono<Void> commit(WebsocketInbound in, WebsocketOutbound out) {
    return out.sendByteArray(
            in.aggregateFrames()
                .receive()
                .asByteArray()
                .map(lease -> Wire.JSON.readValue(lease, LeaseId.class))
                .flatMapSequential(lease -> Mono.fromFuture(service.lender().commit(lease), true))
                .map(Wire.JSON::writeValueAsBytes))
        .then();
  }
}
