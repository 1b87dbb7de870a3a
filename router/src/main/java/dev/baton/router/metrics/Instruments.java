package dev.baton.router.metrics;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Makes meters that share some labels, and can take them all out again. Thread-safe. */
final class Instruments {
  private final MeterRegistry registry;
  private final Tags shared;
  private final Set<Meter> made = ConcurrentHashMap.newKeySet();

  Instruments(MeterRegistry registry, Tags shared) {
    this.registry = registry;
    this.shared = shared;
  }

  Counter counter(String name, String help, String... tags) {
    return keep(Counter.builder(name).description(help).tags(shared.and(tags)).register(registry));
  }

  Timer timer(String name, String help, double[] boundSeconds, String... tags) {
    Duration[] bounds =
        Arrays.stream(boundSeconds)
            .mapToObj(seconds -> Duration.ofNanos(Math.round(seconds * 1e9)))
            .toArray(Duration[]::new);
    return keep(
        Timer.builder(name)
            .description(help)
            .tags(shared.and(tags))
            .serviceLevelObjectives(bounds)
            .register(registry));
  }

  DistributionSummary histogram(String name, String help, double[] bounds) {
    return keep(
        DistributionSummary.builder(name)
            .description(help)
            .tags(shared)
            .serviceLevelObjectives(bounds)
            .register(registry));
  }

  void removeAll() {
    made.forEach(registry::remove);
  }

  private <M extends Meter> M keep(M meter) {
    made.add(meter);
    return meter;
  }
}
