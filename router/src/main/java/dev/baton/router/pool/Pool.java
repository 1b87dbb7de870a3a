package dev.baton.router.pool;

import dev.baton.protocol.LatencyLimits;
import dev.baton.router.nodes.NodeWatch;
import dev.baton.routing.Routing;
import java.util.List;

/** The nodes of one model. */
public sealed interface Pool extends AutoCloseable permits BatonPool, ForeignPool {
  String name();

  PoolSettings settings();

  /** Those that were given. Only Baton's nodes have defaults for the others. */
  LatencyLimits limits();

  /** Whether its requests can be judged. */
  default boolean hasLimits() {
    return this instanceof BatonPool || !limits().equals(LatencyLimits.DEFAULT);
  }

  Routing routing();

  NodeWatch watch();

  /** The model, and then its other names and adapters. Empty until a worker has named it. */
  List<ModelCard> models();

  default List<String> servedNames() {
    return models().stream().map(ModelCard::name).toList();
  }

  /** The first served name, or the pool's own until a worker has named the model. */
  default String modelName() {
    List<String> names = servedNames();
    return names.isEmpty() ? name() : names.getFirst();
  }

  @Override
  void close();
}
