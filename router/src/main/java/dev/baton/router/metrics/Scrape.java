package dev.baton.router.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Values that are already known, as meters for one scrape. */
final class Scrape {
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  <T> void oneOf(String name, String help, Tags tags, List<T> states, T current) {
    states.forEach(
        state -> flag(name, help, tags.and("state", state.toString()), state.equals(current)));
  }

  void flag(String name, String help, Tags tags, boolean value) {
    gauge(name, help, tags, value ? 1 : 0);
  }

  void gauge(String name, String help, Tags tags, Number value) {
    Gauge.builder(name, () -> value).description(help).tags(tags).register(registry);
  }

  /** Such a meter holds its subject weakly, so the registry stands in as that. */
  void counter(String name, String help, Tags tags, Number value) {
    FunctionCounter.builder(name, registry, _ -> value.doubleValue())
        .description(help)
        .tags(tags)
        .register(registry);
  }

  void timer(String name, String help, Tags tags, long count, double sumSeconds) {
    FunctionTimer.builder(name, registry, _ -> count, _ -> sumSeconds, TimeUnit.SECONDS)
        .description(help)
        .tags(tags)
        .register(registry);
  }

  /** In Prometheus' text format. */
  String text() {
    return registry.scrape();
  }
}
