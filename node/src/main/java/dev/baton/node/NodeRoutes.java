package dev.baton.node;

import static dev.baton.rpc.Handlers.receive;
import static dev.baton.rpc.Handlers.reply;
import static dev.baton.rpc.Handlers.stream;

import dev.baton.decode.PullRoutes;
import dev.baton.handoff.service.NodeService;
import dev.baton.prefill.LendRoutes;
import dev.baton.protocol.CacheEvent;
import dev.baton.protocol.Role;
import dev.baton.protocol.Wire;
import dev.baton.protocol.role.RoleOrder;
import dev.baton.protocol.trust.Trust;
import org.springframework.boot.reactor.netty.NettyRouteProvider;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import reactor.netty.http.server.HttpServerRoutes;

/** A node's routes: its probes, and behind the guard both roles' and those that control it. */
final class NodeRoutes implements NettyRouteProvider {
  /** Unsent changes, beyond a snapshot, at which a reader of the cache stream is cut off. */
  private static final int MAX_UNSENT_CHANGES = 1024;

  private final NodeService service;
  private final Trust trust;
  private final Probes probes;
  private final int cacheBacklog;

  NodeRoutes(NodeService service, Trust trust, Probes probes) {
    this.service = service;
    this.trust = trust;
    this.probes = probes;
    cacheBacklog = service.status().blocks().total() / CacheEvent.MAX_HASHES + MAX_UNSENT_CHANGES;
  }

  @Override
  public HttpServerRoutes apply(HttpServerRoutes routes) {
    probes.addTo(routes);
    Guard.add(routes, trust);
    new LendRoutes(service).addTo(routes);
    if (service.card().pinnedRole() != Role.PREFILL) {
      new PullRoutes(service.puller()).addTo(routes);
    }
    return routes
        .get(Wire.STATUS, (_, out) -> reply(out, service.status()))
        .get(Wire.CACHE, (_, out) -> stream(out, cacheBacklog, service::watchCache))
        .post(Wire.ROLE, this::order)
        .post(Wire.DRAIN, (_, out) -> change(out, service::drain))
        .post(Wire.CORDON, (_, out) -> change(out, () -> service.cordon(true)))
        .post(Wire.UNCORDON, (_, out) -> change(out, () -> service.cordon(false)));
  }

  private Mono<Void> order(HttpServerRequest in, HttpServerResponse out) {
    return receive(in, out, RoleOrder.class, order -> reply(out, service.order(order)));
  }

  private Mono<Void> change(HttpServerResponse out, Runnable change) {
    change.run();
    return reply(out, service.status());
  }
}
