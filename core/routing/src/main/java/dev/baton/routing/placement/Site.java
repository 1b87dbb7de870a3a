package dev.baton.routing.placement;

import dev.baton.routing.cluster.Node;
import dev.baton.routing.index.PromptHashes;
import org.jspecify.annotations.Nullable;

/**
 * Where a prompt has been computed, and so where another choice finds its blocks cached, even
 * before the index has heard of them.
 *
 * @param prefillId null if the decode node has the blocks itself
 * @param prompt saves hashing it again
 */
public record Site(String decodeId, @Nullable String prefillId, PromptHashes prompt) {
  public static Site decodeOf(Assignment nodes) {
    return new Site(nodes.decode().id(), null, nodes.prompt());
  }

  public static Site bothOf(Assignment nodes) {
    return new Site(
        nodes.decode().id(), nodes.prefill().map(Node::id).orElse(null), nodes.prompt());
  }
}
