package dev.baton.router;

import dev.baton.protocol.ClusterToken;
import dev.baton.protocol.ModelIdentity;
import dev.baton.protocol.trust.Trust;
import dev.baton.router.access.Secrets;
import dev.baton.router.dispatch.Dispatcher;
import dev.baton.router.nodes.Breakers;
import dev.baton.router.nodes.NodeClient;
import dev.baton.router.nodes.NodeWatch;
import dev.baton.router.pool.BatonPool;
import dev.baton.router.pool.ForeignPool;
import dev.baton.router.pool.Pool;
import dev.baton.router.pool.PoolModel;
import dev.baton.router.pool.PoolSettings;
import dev.baton.router.pool.Pools;
import dev.baton.router.request.Limits;
import dev.baton.router.wire.Connections;
import dev.baton.router.workers.Workers;
import dev.baton.routing.Routing;
import dev.baton.routing.cluster.Fitness;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Builds the parts that know nothing of Spring. */
@Configuration(proxyBeanMethods = false)
class Wiring {
  private final RouterProperties router;
  private final RoutingProperties bounds;
  private final LimitProperties latency;
  private final Breakers breakers;

  Wiring(RouterProperties router, RoutingProperties bounds, LimitProperties latency) {
    latency.requireOnly(router.pools().keySet());
    this.router = router;
    this.bounds = bounds;
    this.latency = latency;
    this.breakers = new Breakers(bounds.breakerPause());
  }

  @Bean
  Breakers breakers() {
    return breakers;
  }

  /** A router with only other engines' workers proves nothing, so it keeps no token in a file. */
  @Bean
  Trust trust(Secrets secrets) {
    String secret = router.hasBatonPool() ? secrets.clusterToken() : ClusterToken.newSecret();
    return Trust.of(secret, secrets.encryption());
  }

  @Bean
  Pools pools(Limits limits, NodeClient client, Departure departure) {
    Map<String, PoolModel> models = new HashMap<>();
    router
        .pools()
        .forEach((name, settings) -> {
          if (!settings.kind().isForeign()) {
            models.put(name, PoolModel.load(settings, limits));
          }
        });
    PoolModel.warnIfCrowded(models.values());
    List<ModelIdentity> identities = models.values().stream().map(PoolModel::identity).toList();
    List<Pool> pools = new ArrayList<>();
    router
        .pools()
        .forEach((name, settings) -> {
          PoolModel model = models.get(name);
          pools.add(
              model == null
                  ? foreign(name, settings)
                  : baton(name, settings, model, identities, client, departure));
        });
    return new Pools(List.copyOf(pools));
  }

  private Pool baton(
      String name,
      PoolSettings settings,
      PoolModel model,
      List<ModelIdentity> identities,
      NodeClient client,
      Departure departure) {
    Fitness fitness = new Fitness(model.tokenizerDigest(), model.identity(), identities);
    Routing routing =
        new Routing(
            fitness, bounds.with(settings.disaggregate()), System::nanoTime, breakers::gateFor);
    routing.roles().connect("router-" + UUID.randomUUID(), client::order);
    NodeWatch watch = new NodeWatch(routing, client);
    return new BatonPool(
        name,
        settings,
        latency.of(name),
        routing,
        watch,
        model.served(),
        fitness,
        new Dispatcher(routing, client, watch, departure));
  }

  private Pool foreign(String name, PoolSettings settings) {
    Routing routing =
        new Routing(
            settings.kind(),
            bounds.with(settings.disaggregate()),
            System::nanoTime,
            breakers::gateFor);
    Workers workers = new Workers(settings, routing.cluster());
    return new ForeignPool(
        name,
        settings,
        latency.of(name),
        routing,
        new NodeWatch(routing, workers),
        workers,
        new Connections(settings.workerApiKey()));
  }
}
