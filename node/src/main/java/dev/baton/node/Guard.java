package dev.baton.node;

import static io.netty.handler.codec.http.HttpHeaderNames.WWW_AUTHENTICATE;

import dev.baton.protocol.trust.Mismatch;
import dev.baton.protocol.trust.ServerHandshake;
import dev.baton.protocol.trust.Trust;
import dev.baton.rpc.Handlers;
import io.netty.handler.codec.http.HttpResponseStatus;
import reactor.core.publisher.Mono;
import reactor.netty.Connection;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import reactor.netty.http.server.HttpServerRoutes;

/** Answers for every route that is added after it, unless the caller belongs to the cluster. */
final class Guard {
  private Guard() {}

  static HttpServerRoutes add(HttpServerRoutes routes, Trust trust) {
    return routes.route(in -> !admits(in, trust), (_, out) -> refuse(out, trust));
  }

  private static boolean admits(HttpServerRequest request, Trust trust) {
    return ServerHandshake.isProved(((Connection) request).channel())
        || trust.admits(request.requestHeaders().get(Trust.HEADER));
  }

  private static Mono<Void> refuse(HttpServerResponse out, Trust trust) {
    return trust.encrypts()
        ? Handlers.refuse(
            out.keepAlive(false),
            HttpResponseStatus.UPGRADE_REQUIRED,
            Mismatch.NODE_ENCRYPTS.message())
        : Handlers.refuse(
            out.header(WWW_AUTHENTICATE, "Bearer"),
            HttpResponseStatus.UNAUTHORIZED,
            Mismatch.TOKEN.message());
  }
}
