package dev.baton.routing;

/** What comes next for an unfinished choice. */
public sealed interface RoutingDecision permits Attempt, Refusal {}
