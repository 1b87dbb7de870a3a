package dev.baton.node;

import static io.netty.handler.codec.http.HttpHeaderNames.ORIGIN;
import static io.netty.handler.codec.http.HttpHeaderNames.WWW_AUTHENTICATE;

import dev.baton.protocol.ClusterToken;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import reactor.netty.http.server.HttpServerRoutes;

/** Answers for every route that is added after it, unless the caller belongs to the cluster. */
final class Guard {
  private Guard() {}

  static HttpServerRoutes add(HttpServerRoutes routes, ClusterToken token) {
    return routes
        .route(
            in -> !token.admits(in.requestHeaders().get(ClusterToken.HEADER)),
            (_, out) ->
                Handlers.refuse(
                    out.header(WWW_AUTHENTICATE, "Bearer"),
                    HttpResponseStatus.UNAUTHORIZED,
                    ClusterToken.REFUSAL))
        // Any page in the operator's browser can send an empty POST to loopback.
        .route(
            in -> in.method().equals(HttpMethod.POST) && in.requestHeaders().contains(ORIGIN),
            (_, out) ->
                Handlers.refuse(
                    out, HttpResponseStatus.FORBIDDEN, "a node takes no orders from a web page"));
  }
}
