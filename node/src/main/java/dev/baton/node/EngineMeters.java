package dev.baton.node;

import static dev.baton.protocol.metrics.EngineSeries.CACHE_CONFIG;
import static dev.baton.protocol.metrics.EngineSeries.KV_USAGE;
import static dev.baton.protocol.metrics.EngineSeries.RUNNING;
import static dev.baton.protocol.metrics.EngineSeries.WAITING;
import static java.util.Objects.requireNonNull;

import dev.baton.handoff.service.NodeService;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.metrics.EngineSeries;
import dev.baton.protocol.metrics.WeightLabels;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.List;

/** A node's own series. They read the status that its engine last published, and never wait. */
record EngineMeters(NodeService service) implements MeterBinder {
  @Override
  public void bindTo(MeterRegistry registry) {
    NodeStatus boot = service.status();
    String model = requireNonNull(boot.model()).servedName();
    Tags tags = Tags.of(EngineSeries.labels(model));
    List.of(RUNNING, WAITING, KV_USAGE).forEach(series -> gauge(series, tags, registry));
    gauge(CACHE_CONFIG, tags.and(EngineSeries.cacheLabels(List.of(boot))), registry);
    for (EngineSeries series : EngineSeries.COUNTERS) {
      FunctionCounter.builder(series.name(), service, node -> series.of(node.status()))
          .description(series.help())
          .tags(tags)
          .register(registry);
    }
    Gauge.builder("baton.model.info", () -> 1)
        .description("The weights that this node serves")
        .tags(Tags.of("model", model, "node", boot.id()).and(WeightLabels.of(boot)))
        .register(registry);
  }

  private void gauge(EngineSeries series, Tags tags, MeterRegistry registry) {
    Gauge.builder(series.name(), service, node -> series.of(node.status()))
        .description(series.help())
        .tags(tags)
        .register(registry);
  }
}
