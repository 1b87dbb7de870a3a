package dev.baton.router.dispatch;

import dev.baton.protocol.GenerationEvent;
import dev.baton.routing.placement.Assignment;

/**
 * An accepted token and the nodes that made it.
 *
 * @param cachedTokens how much of the prompt was a cache hit
 */
public record Progress(GenerationEvent.Token token, Assignment nodes, int cachedTokens) {}
