package dev.baton.router;

import dev.baton.model.FolderStamp;
import dev.baton.model.LoadFormat;
import dev.baton.model.ModelFolder;
import dev.baton.model.hub.Hub;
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
import dev.baton.router.pool.PoolSettings;
import dev.baton.router.pool.Pools;
import dev.baton.router.prompt.ServedModel;
import dev.baton.router.request.Limits;
import dev.baton.router.request.SamplingDefaults;
import dev.baton.router.wire.Connections;
import dev.baton.router.workers.Workers;
import dev.baton.routing.Routing;
import dev.baton.routing.cluster.Fitness;
import dev.baton.text.ChatTemplate;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.LoggerFactory;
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
    List<Pool> pools = new ArrayList<>();
    router
        .pools()
        .forEach((name, settings) ->
            pools.add(
                settings.kind().isForeign()
                    ? foreign(name, settings)
                    : baton(name, settings, limits, client, departure)));
    return new Pools(List.copyOf(pools));
  }

  private Pool baton(
      String name, PoolSettings settings, Limits limits, NodeClient client, Departure departure) {
    Path path =
        Hub.fromEnvironment(System.getenv())
            .resolve(router.model(), router.revision(), Hub.Files.WITHOUT_WEIGHTS, (_, _, _) -> {});
    FolderStamp files = FolderStamp.of(path);
    ModelFolder folder = ModelFolder.open(path);
    boolean isDummy = router.loadFormat().isDummy();
    if (isDummy) {
      LoggerFactory.getLogger(Wiring.class).warn(LoadFormat.DUMMY_WARNING);
    }
    Routing routing =
        new Routing(
            new Fitness(
                folder.tokenizerDigest(),
                ModelIdentity.of(path, folder.config().shape()).withDummyWeights(isDummy)),
            bounds.with(settings.disaggregate()),
            System::nanoTime,
            breakers::gateFor);
    routing.roles().connect("router-" + UUID.randomUUID(), client::order);
    NodeWatch watch = new NodeWatch(routing, client);
    SamplingDefaults defaults = SamplingDefaults.read(router.generationConfig(), path);
    Optional<ChatTemplate> template =
        router.chatTemplate().isBlank()
            ? ChatTemplate.of(folder)
            : Optional.of(ChatTemplate.read(folder, Path.of(router.chatTemplate())));
    template.ifPresent(found -> LoggerFactory.getLogger(Wiring.class).info(found.summary()));
    ServedModel model =
        new ServedModel(settings.servedModelName(), limits, folder, defaults, template);
    files.requireUnchanged();
    return new BatonPool(
        name,
        settings,
        latency.of(name),
        routing,
        watch,
        model,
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
