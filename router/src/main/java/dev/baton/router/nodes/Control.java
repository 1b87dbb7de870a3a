package dev.baton.router.nodes;

import dev.baton.protocol.CacheEvent;
import dev.baton.protocol.Introduction;
import dev.baton.protocol.NodeStatus;
import java.net.URI;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** How a router watches and commands the nodes of one kind. */
public interface Control {
  Mono<NodeStatus> status(URI node);

  /** The status that the node has after the command. */
  Mono<NodeStatus> command(URI node, Command command);

  Flux<CacheEvent> cache(URI node);

  Mono<Void> introduce(URI node, Introduction introduction);

  /** The address has left the cluster. */
  default void forget(URI node) {}
}
