package dev.baton.routing.cluster;

import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Role;
import java.net.URI;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one configured address.
 *
 * @param role the one that the address was configured for
 * @param status the last one heard, even if the node has gone since
 * @param problem why the node is not used; null if it is
 */
public record Member(URI url, Role role, @Nullable NodeStatus status, @Nullable String problem) {
  /** The node at this address, if it may be given work. */
  public Optional<Node> ready() {
    return status == null || problem != null
        ? Optional.empty()
        : Optional.of(new Node(url, status));
  }

  public @Nullable String id() {
    return status == null ? null : status.id();
  }
}
