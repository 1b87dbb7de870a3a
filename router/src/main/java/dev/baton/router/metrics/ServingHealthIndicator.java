package dev.baton.router.metrics;

import dev.baton.router.pool.Pools;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.stereotype.Component;

/** Up while some pool can serve a request. */
@Component
record ServingHealthIndicator(Pools pools) implements HealthIndicator {
  @Override
  public Health health() {
    return pools
        .obstacle()
        .map(reason -> Health.outOfService().withDetail("reason", reason))
        .orElseGet(Health::up)
        .build();
  }
}
