package dev.baton.routing;

import java.time.Duration;

/**
 * The choice gets no further attempt.
 *
 * @param retryAfter in whole seconds; when the client might do better
 */
public record Refusal(Kind kind, String message, Duration retryAfter) implements RoutingDecision {
  /** Whose doing it is. */
  public enum Kind {
    /** A node has found that the request can never be served. */
    INVALID,
    /** The queue is full, or the wait in it was too long. */
    BUSY,
    /** No node is left, or too many attempts have failed. */
    UNAVAILABLE,
    /** The request makes engines fail. */
    POISON
  }

  public static Refusal of(Kind kind, String message) {
    return new Refusal(kind, message, Duration.ofSeconds(1));
  }
}
