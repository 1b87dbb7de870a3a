package dev.baton.router;

import static dev.baton.router.RouterProperties.requireWait;
import static java.time.temporal.ChronoUnit.SECONDS;

import dev.baton.routing.RoutingSettings;
import dev.baton.routing.placement.Disaggregation;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.Assert;

/**
 * The bounds on waiting and retrying.
 *
 * @param maxQueued new choices that may wait for room
 * @param queueTimeout how long each of them may
 * @param outageTimeout how long a stream waits while no node at all could take it
 * @param maxAttempts that may fail in a row without getting as far as decoding
 * @param breakerPause how long a node whose circuit breaker has opened gets no work
 */
@ConfigurationProperties("baton")
record RoutingProperties(
    @DefaultValue("1024") int maxQueued,
    @DefaultValue("30s") @DurationUnit(SECONDS) Duration queueTimeout,
    @DefaultValue("30s") @DurationUnit(SECONDS) Duration outageTimeout,
    @DefaultValue("4") int maxAttempts,
    @DefaultValue("5s") @DurationUnit(SECONDS) Duration breakerPause) {

  RoutingProperties {
    Assert.isTrue(maxQueued >= 0, "baton.max-queued must not be negative");
    requireWait("baton.queue-timeout", queueTimeout);
    requireWait("baton.outage-timeout", outageTimeout);
    Assert.isTrue(maxAttempts >= 1, "baton.max-attempts must be at least 1");
    requireWait("baton.breaker-pause", breakerPause);
    Assert.isTrue(breakerPause.toMillis() > 0, "baton.breaker-pause must be at least 1ms");
  }

  RoutingSettings with(Disaggregation disaggregation) {
    return new RoutingSettings(disaggregation, maxQueued, queueTimeout, outageTimeout, maxAttempts);
  }
}
