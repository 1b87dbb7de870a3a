package dev.baton.routing.placement;

import dev.baton.routing.load.Worker;
import java.util.List;

/**
 * The nodes that have passed the filters.
 *
 * @param decodes at least one, each with room
 * @param prefills each lends to at least one of the decode nodes; empty if there is no hand-off
 * @param remote whether the route must have one of the prefill nodes
 */
public record Shortlist(
    Demand demand, List<Worker> decodes, List<Worker> prefills, boolean remote, long nowNanos) {}
