package dev.baton.routing;

import dev.baton.routing.placement.Disaggregation;
import java.time.Duration;

/**
 * How a router places requests, and how long it lets them wait.
 *
 * @param maxQueued new requests that may wait for room
 * @param queueWait how long each of them may
 * @param outageWait how long a stream waits while no node at all could take it
 * @param maxAttempts that may fail in a row without getting as far as decoding
 */
public record RoutingSettings(
    Disaggregation disaggregation,
    int maxQueued,
    Duration queueWait,
    Duration outageWait,
    int maxAttempts) {

  public RoutingSettings {
    if (maxQueued < 0 || queueWait.isNegative() || outageWait.isNegative()) {
      throw new IllegalArgumentException("the queue's length and waits must not be negative");
    }
    if (maxAttempts < 1) {
      throw new IllegalArgumentException("a request must be allowed at least 1 attempt");
    }
  }

  public static RoutingSettings of(Disaggregation disaggregation) {
    return new RoutingSettings(
        disaggregation, 1024, Duration.ofSeconds(30), Duration.ofSeconds(30), 4);
  }
}
