package dev.baton.node;

import static dev.baton.rpc.Handlers.reply;

import dev.baton.handoff.service.NodeService;
import dev.baton.protocol.NodeState;
import dev.baton.protocol.Wire;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Map;
import java.util.Set;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerResponse;
import reactor.netty.http.server.HttpServerRoutes;

/** What an orchestrator asks. These routes need no token, so they tell nothing but the state. */
final class Probes {
  private Probes() {}

  static HttpServerRoutes add(HttpServerRoutes routes, NodeService service) {
    return routes
        .get(Wire.LIVE, (_, out) -> answer(out, service.state(), Set.of(NodeState.FAULTY)))
        .get(
            Wire.READY,
            (_, out) -> answer(out, service.state(), Set.of(NodeState.FAULTY, NodeState.DRAINING)));
  }

  private static Mono<Void> answer(
      HttpServerResponse out, NodeState state, Set<NodeState> failing) {
    out.status(
        failing.contains(state) ? HttpResponseStatus.SERVICE_UNAVAILABLE : HttpResponseStatus.OK);
    // An unproved connection has a deadline, which must not cut a later probe.
    return reply(out.keepAlive(false), Map.of("state", state));
  }
}
