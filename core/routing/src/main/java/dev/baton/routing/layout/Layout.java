package dev.baton.routing.layout;

/**
 * How a cluster should divide its nodes.
 *
 * @param prefills how many should be prefill nodes, pinned ones included; 0 for plain replicas
 * @param reason one sentence with the figures that decided it, for logs and the console
 */
public record Layout(int prefills, String reason) {}
