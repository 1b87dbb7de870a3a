package dev.baton.router.discovery;

import dev.baton.protocol.ModelIdentity;
import dev.baton.protocol.NodeState;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Peer;
import dev.baton.router.error.ApiException;
import dev.baton.router.nodes.NodeClient;
import dev.baton.router.pool.BatonPool;
import dev.baton.router.pool.Pool;
import dev.baton.router.pool.Pools;
import dev.baton.routing.cluster.Cluster;
import io.netty.channel.ConnectTimeoutException;
import java.net.ConnectException;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Admits a node that has proved the token, once it has answered at its address. */
@Component
final class Joins {
  private final JoinedNodes joined;
  private final Discovery discovery;
  private final NodeClient client;
  private final Pools pools;

  /** One for each address at most, however often its join is repeated. */
  private final Map<URI, Mono<NodeStatus>> questions = new ConcurrentHashMap<>();

  Joins(JoinedNodes joined, Discovery discovery, NodeClient client, Pools pools) {
    this.joined = joined;
    this.discovery = discovery;
    this.client = client;
    this.pools = pools;
  }

  /** The name of the node's pool, or an {@link ApiException} that tells the node what to change. */
  Mono<String> join(Peer node) {
    return Mono.justOrEmpty(joined.poolOf(node))
        .switchIfEmpty(Mono.defer(() -> ask(node.url()).map(status -> admit(node, status))));
  }

  void leave(Peer node) {
    joined.remove(node);
    discovery.wake();
  }

  private Mono<NodeStatus> ask(URI url) {
    return questions.computeIfAbsent(
        url,
        _ ->
            client
                .status(url)
                .timeout(Cluster.SILENCE_LIMIT)
                .onErrorMap(error -> unreachable(url, error))
                .doOnTerminate(() -> questions.remove(url))
                .cache());
  }

  private String admit(Peer node, NodeStatus status) {
    if (!status.id().equals(node.id())) {
      throw conflict("another node answers at " + node.url());
    }
    if (status.state() == NodeState.DRAINING) {
      throw conflict("the node is draining");
    }
    Pool pool = placeOf(node, status);
    if (!joined.add(node, pool.name(), pool.routing().cluster())) {
      throw conflict(
          "%d nodes have joined this router, which is its limit".formatted(JoinedNodes.MAX_NODES));
    }
    discovery.wake();
    return pool.name();
  }

  /** A node that a pool has already, as by a flag, must not end up in two. */
  private Pool placeOf(Peer node, NodeStatus status) {
    for (Pool pool : pools.all()) {
      if (pool instanceof BatonPool
          && pool.routing().cluster().members().stream()
              .anyMatch(member -> node.id().equals(member.id()) && member.problem() == null)) {
        return pool;
      }
    }
    ModelIdentity model = status.model();
    if (model == null) {
      throw conflict("the node names no model");
    }
    return pools.placeOf(model, status.fingerprint());
  }

  private static ApiException unreachable(URI url, Throwable error) {
    String why =
        switch (NestedExceptionUtils.getMostSpecificCause(error)) {
          case TimeoutException _, ConnectTimeoutException _ -> "it is silent";
          case ConnectException _ -> "it refuses connections";
          default -> NodeClient.explain(error);
        };
    String message =
        "the router cannot use the node at %s: %s; routers and other nodes must reach its --host and --port"
            .formatted(url, why);
    return new ApiException(HttpStatus.BAD_GATEWAY, "node_unreachable", null, message);
  }

  private static ApiException conflict(String reason) {
    return new ApiException(HttpStatus.CONFLICT, "join_refused", null, reason);
  }
}
