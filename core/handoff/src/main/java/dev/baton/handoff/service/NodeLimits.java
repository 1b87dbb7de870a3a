package dev.baton.handoff.service;

import dev.baton.handoff.HandoffLimits;
import java.time.Duration;

/**
 * How long a node waits.
 *
 * @param pass an engine that is in one pass for longer is stuck, and after twice as long the node
 *     exits
 * @param drain what has not ended so long after a drain began is failed, and the node exits
 */
public record NodeLimits(HandoffLimits handoff, Duration pass, Duration drain) {
  public static final NodeLimits DEFAULT =
      new NodeLimits(HandoffLimits.DEFAULT, Duration.ofMinutes(1), Duration.ofMinutes(10));
}
