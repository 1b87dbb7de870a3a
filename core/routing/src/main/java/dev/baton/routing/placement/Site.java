package dev.baton.routing.placement;

import dev.baton.routing.cluster.Node;
import org.jspecify.annotations.Nullable;

/**
 * Where a prompt has been computed, and so where another choice finds its blocks cached.
 *
 * @param prefillId null if the decode node has the blocks itself
 */
public record Site(String decodeId, @Nullable String prefillId) {
  public static Site decodeOf(Assignment nodes) {
    return new Site(nodes.decode().id(), null);
  }

  public static Site bothOf(Assignment nodes) {
    return new Site(nodes.decode().id(), nodes.prefill().map(Node::id).orElse(null));
  }
}
