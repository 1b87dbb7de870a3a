package dev.baton.routing;

/** What comes next for an unfinished choice. */
public sealed interface Turn permits Attempt, Refusal {}
