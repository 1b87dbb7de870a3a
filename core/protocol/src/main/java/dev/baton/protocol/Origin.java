package dev.baton.protocol;

/**
 * The request that a choice belongs to. Requests share a batch evenly, however many choices each
 * has.
 *
 * @param requestId made by the router, and unique across routers
 * @param priority lower is more urgent
 */
public record Origin(String requestId, int priority, LatencyLimits limits) {
  public Origin(String requestId, int priority) {
    this(requestId, priority, LatencyLimits.DEFAULT);
  }

  /** Of a choice that is a request of its own. */
  public static Origin of(Generation generation, int priority) {
    return new Origin(generation.attempt().choiceId(), priority);
  }
}
