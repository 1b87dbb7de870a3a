package dev.baton.router.pool;

import dev.baton.protocol.LatencyLimits;
import dev.baton.router.dispatch.Dispatcher;
import dev.baton.router.nodes.NodeWatch;
import dev.baton.router.prompt.ServedModel;
import dev.baton.routing.Routing;
import java.util.List;

/** Baton's own nodes, which take token ids. */
public record BatonPool(
    String name,
    PoolSettings settings,
    LatencyLimits limits,
    Routing routing,
    NodeWatch watch,
    ServedModel model,
    Dispatcher dispatcher)
    implements Pool {
  @Override
  public List<ModelCard> models() {
    return List.of(
        new ModelCard(
            model.name(), routing.contextLimit().stream().boxed().findAny().orElse(null)));
  }

  @Override
  public void close() {
    watch.close();
    model.close();
  }
}
