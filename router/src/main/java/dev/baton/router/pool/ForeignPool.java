package dev.baton.router.pool;

import dev.baton.protocol.LatencyLimits;
import dev.baton.router.nodes.NodeWatch;
import dev.baton.router.wire.Connections;
import dev.baton.router.workers.Workers;
import dev.baton.routing.Routing;
import java.util.List;

/** vLLM's or SGLang's workers, which take the client's request. */
public record ForeignPool(
    String name,
    PoolSettings settings,
    LatencyLimits limits,
    Routing routing,
    NodeWatch watch,
    Workers workers,
    Connections connections)
    implements Pool {
  @Override
  public List<ModelCard> models() {
    return workers.models();
  }

  @Override
  public void close() {
    watch.close();
    workers.close();
  }
}
