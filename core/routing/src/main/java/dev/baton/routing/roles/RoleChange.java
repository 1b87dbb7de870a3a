package dev.baton.routing.roles;

import dev.baton.protocol.Role;
import dev.baton.protocol.role.RoleStatus.Source;
import java.net.URI;
import java.time.Instant;

/**
 * A change that a router has seen in a node's status, whoever ordered it.
 *
 * @param from equal to {@code to} if an operator has only taken the node or given it back
 * @param at by the node's clock
 */
public record RoleChange(
    String node, URI url, Role from, Role to, Source source, String reason, Instant at) {}
