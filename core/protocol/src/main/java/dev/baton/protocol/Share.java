package dev.baton.protocol;

/** How many sequences one request has on a node. */
public record Share(Origin origin, int sequences) {
  /**
   * How many of them must make way for a request that lacks room. That request never ends up with
   * more than this one, so the two never take a place back and forth.
   */
  public int owedTo(Share other) {
    return other.origin.priority() > origin.priority()
        ? 0
        : Math.max(0, sequences - other.sequences - 1);
  }
}
