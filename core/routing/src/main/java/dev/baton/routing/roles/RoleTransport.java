package dev.baton.routing.roles;

import dev.baton.protocol.Peer;
import dev.baton.protocol.role.RoleAnswer;
import dev.baton.protocol.role.RoleOrder;
import java.util.concurrent.CompletableFuture;

/** Carries role orders to nodes. It is never called under the router's lock. */
@FunctionalInterface
public interface RoleTransport {

  /** The future fails if the node does not answer in time. */
  CompletableFuture<RoleAnswer> send(Peer node, RoleOrder order);
}
