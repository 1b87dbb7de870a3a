package dev.baton.routing.roles;

/**
 * A router that can give orders.
 *
 * @param id which no other router has
 */
public record Steerer(String id, RoleTransport transport, LayoutRule rule) {}
