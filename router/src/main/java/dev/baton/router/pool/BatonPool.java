package dev.baton.router.pool;

import dev.baton.protocol.LatencyLimits;
import dev.baton.router.dispatch.Dispatcher;
import dev.baton.router.nodes.NodeWatch;
import dev.baton.router.prompt.ServedModel;
import dev.baton.routing.Routing;
import dev.baton.routing.cluster.Fitness;
import java.util.List;
import java.util.OptionalInt;

/** Baton's own nodes, which take token ids. */
public record BatonPool(
    String name,
    PoolSettings settings,
    LatencyLimits limits,
    Routing routing,
    NodeWatch watch,
    ServedModel model,
    Fitness fitness,
    Dispatcher dispatcher)
    implements Pool {
  @Override
  public List<ModelCard> models() {
    Integer length = contextLimit().stream().boxed().findAny().orElse(null);
    return settings.servedModelName().stream().map(name -> new ModelCard(name, length)).toList();
  }

  @Override
  public List<String> servedNames() {
    return settings.servedModelName();
  }

  /** The most tokens in a prompt and its answer. Empty while no decode node is up. */
  public OptionalInt contextLimit() {
    return routing.contextLimit().stream()
        .map(nodes -> Math.min(nodes, settings.lengthLimit()))
        .findAny();
  }

  @Override
  public void close() {
    watch.close();
    model.close();
  }
}
