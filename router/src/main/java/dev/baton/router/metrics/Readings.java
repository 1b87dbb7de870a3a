package dev.baton.router.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Meters whose values are known elsewhere, and whose subjects come and go. One that is not given a
 * value between two sweeps leaves the registry. The thread that scrapes uses it.
 */
final class Readings {
  private record Key(String name, Tags tags) {}

  private static final class Reading {
    private final Meter meter;
    private double value;
    private long count;
    private boolean fresh;

    Reading(Function<Reading, Meter> register) {
      meter = register.apply(this);
    }
  }

  private final MeterRegistry registry;
  private final Map<Key, Reading> readings = new HashMap<>();

  Readings(MeterRegistry registry) {
    this.registry = registry;
  }

  <T> void oneOf(String name, String help, Tags tags, List<T> states, T current) {
    states.forEach(
        state -> flag(name, help, tags.and("state", state.toString()), state.equals(current)));
  }

  void flag(String name, String help, Tags tags, boolean value) {
    gauge(name, help, tags, value ? 1 : 0);
  }

  void gauge(String name, String help, Tags tags, Number value) {
    set(
        new Key(name, tags),
        value,
        reading ->
            Gauge.builder(name, reading, now -> now.value)
                .description(help)
                .tags(tags)
                .register(registry));
  }

  void counter(String name, String help, Tags tags, Number value) {
    set(
        new Key(name, tags),
        value,
        reading ->
            FunctionCounter.builder(name, reading, now -> now.value)
                .description(help)
                .tags(tags)
                .register(registry));
  }

  void timer(String name, String help, Tags tags, long count, double sumSeconds) {
    Function<Reading, Meter> register =
        reading ->
            FunctionTimer.builder(
                    name, reading, now -> now.count, now -> now.value, TimeUnit.SECONDS)
                .description(help)
                .tags(tags)
                .register(registry);
    set(new Key(name, tags), sumSeconds, register).count = count;
  }

  void sweep() {
    for (var each = readings.values().iterator(); each.hasNext(); ) {
      Reading reading = each.next();
      if (!reading.fresh) {
        registry.remove(reading.meter);
        each.remove();
      }
      reading.fresh = false;
    }
  }

  private Reading set(Key key, Number value, Function<Reading, Meter> register) {
    Reading reading = readings.computeIfAbsent(key, _ -> new Reading(register));
    reading.value = value.doubleValue();
    reading.fresh = true;
    return reading;
  }
}
