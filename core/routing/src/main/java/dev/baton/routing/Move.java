package dev.baton.routing;

import dev.baton.protocol.AttemptId;
import java.net.URI;

/** Asks the draining node at {@code url} to yield an attempt, since another has room for it. */
public record Move(URI url, AttemptId attemptId) {}
