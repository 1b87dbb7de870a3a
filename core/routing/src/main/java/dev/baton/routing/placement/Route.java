package dev.baton.routing.placement;

import dev.baton.routing.load.Worker;
import org.jspecify.annotations.Nullable;

/**
 * A decode node, and a node that lends to it.
 *
 * @param prefill null to have the decode node compute the prompt
 */
public record Route(Worker decode, @Nullable Worker prefill) {}
