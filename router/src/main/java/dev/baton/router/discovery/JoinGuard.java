package dev.baton.router.discovery;

import dev.baton.protocol.HostName;
import dev.baton.protocol.Peer;
import dev.baton.protocol.trust.Join;
import dev.baton.protocol.trust.Mismatch;
import dev.baton.protocol.trust.Trust;
import dev.baton.router.error.ApiException;
import dev.baton.router.pool.BatonPool;
import dev.baton.router.pool.Pool;
import dev.baton.router.pool.Pools;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Objects;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import org.springframework.util.Assert;

/** Tells which node a request is from. Nothing is read as an address before it is proved. */
@Component
final class JoinGuard {
  private final Trust trust;
  private final boolean hasBatonPool;

  JoinGuard(Trust trust, Pools pools) {
    this.trust = trust;
    hasBatonPool = pools.all().stream().anyMatch(BatonPool.class::isInstance);
    for (Pool pool : pools.all()) {
      Assert.isTrue(
          pool.settings().hasNodes() || Join.isPossibleWith(trust),
          "the pool %s lists no node, and nodes can join only with %s"
              .formatted(pool.name(), Join.LONG_TOKEN));
    }
  }

  /**
   * @throws ApiException unless the request proves the cluster token
   */
  Peer caller(String route, ServerHttpRequest request) {
    if (!hasBatonPool) {
      throw forbidden("this router has only pools of other engines' workers");
    }
    if (!Join.isPossibleWith(trust)) {
      // As for a wrong token, since a stranger must not learn that this one is short.
      throw wrongToken();
    }
    Join join = new Join(route, parameter(request, "id"), parameter(request, "url"));
    if (!join.isProvedBy(request.getHeaders().getFirst(Join.HEADER), trust)) {
      throw wrongToken();
    }
    URI url = URI.create(join.url());
    if (isLoopback(url.getHost()) && !isFromThisHost(request)) {
      throw forbidden(
          "the node listens on loopback, and the router is on another host; give the node a --host that the router can reach");
    }
    return new Peer(join.id(), url);
  }

  private static String parameter(ServerHttpRequest request, String name) {
    return Objects.toString(request.getQueryParams().getFirst(name), "");
  }

  private static boolean isLoopback(String host) {
    return HostName.isAddress(host) && InetAddress.ofLiteral(host).isLoopbackAddress();
  }

  private static boolean isFromThisHost(ServerHttpRequest request) {
    InetSocketAddress remote = request.getRemoteAddress();
    InetSocketAddress local = request.getLocalAddress();
    return remote != null
        && local != null
        && !remote.isUnresolved()
        && (remote.getAddress().isLoopbackAddress()
            || remote.getAddress().equals(local.getAddress()));
  }

  private static ApiException wrongToken() {
    return new ApiException(
        HttpStatus.UNAUTHORIZED, "invalid_cluster_token", null, Mismatch.TOKEN.message());
  }

  private static ApiException forbidden(String reason) {
    return new ApiException(HttpStatus.FORBIDDEN, "join_refused", null, reason);
  }
}
