package dev.baton.routing.roles;

import dev.baton.protocol.Peer;
import dev.baton.protocol.Role;
import dev.baton.protocol.role.RoleOrder;
import dev.baton.protocol.role.RoleStatus.Source;
import dev.baton.routing.cluster.Node;

/** An order, and where to send it. */
public record Directive(Peer node, RoleOrder order) {

  /** It holds only while the node's role is as this router last heard. */
  public static Directive change(Node node, Role role, Source source, String reason) {
    long epoch = node.status().roleStatus().epoch();
    return new Directive(node.peer(), new RoleOrder.Change(node.id(), epoch, role, source, reason));
  }
}
