package dev.baton.router;

import dev.baton.model.ModelFolder;
import dev.baton.model.hub.Hub;
import dev.baton.router.nodes.Breakers;
import dev.baton.router.prompt.ServedModel;
import dev.baton.router.request.Limits;
import dev.baton.routing.Routing;
import java.nio.file.Path;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Builds the parts that know nothing of Spring. */
@Configuration(proxyBeanMethods = false)
class Wiring {
  @Bean
  ModelFolder modelFolder(RouterProperties settings) {
    Path folder =
        Hub.fromEnvironment(System.getenv())
            .resolve(
                settings.model(), settings.revision(), Hub.Files.WITHOUT_WEIGHTS, (_, _, _) -> {});
    return ModelFolder.open(folder);
  }

  @Bean
  ServedModel servedModel(RouterProperties settings, Limits limits, ModelFolder folder) {
    return new ServedModel(settings.servedModelName(), limits, folder);
  }

  @Bean
  Breakers breakers(RoutingProperties settings) {
    return new Breakers(settings.breakerPause());
  }

  @Bean
  Routing routing(
      RouterProperties router, RoutingProperties settings, ModelFolder folder, Breakers breakers) {
    return new Routing(
        folder.tokenizerDigest(),
        settings.with(router.disaggregate()),
        System::nanoTime,
        breakers::gateFor);
  }
}
