package dev.baton.node;

import dev.baton.protocol.Role;
import java.util.Map;
import org.slf4j.LoggerFactory;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.reactor.netty.NettyRouteProvider;
import org.springframework.boot.reactor.netty.autoconfigure.NettyReactiveWebServerAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.HttpHandler;

/** Starts a node's Spring context. Its port opens only once it can serve. */
@Configuration(proxyBeanMethods = false)
@ImportAutoConfiguration(NettyReactiveWebServerAutoConfiguration.class)
@EnableConfigurationProperties(NodeSettings.class)
public class NodeApplication {
  /** Runs a node with these routes, or says why not and exits. */
  public static void run(
      Role role, int defaultPort, Class<? extends NettyRouteProvider> routes, String[] args) {
    try {
      new SpringApplicationBuilder(NodeApplication.class, routes)
          .bannerMode(Banner.Mode.OFF)
          .logStartupInfo(false)
          .initializers(context -> context.getBeanFactory().registerSingleton("role", role))
          .properties(
              Map.of(
                  "server.address",
                  "${baton.host:127.0.0.1}",
                  "server.port",
                  "${baton.port:" + defaultPort + "}",
                  "server.shutdown",
                  "immediate"))
          .run(args);
    } catch (RuntimeException e) {
      Throwable cause = NestedExceptionUtils.getMostSpecificCause(e);
      LoggerFactory.getLogger(NodeApplication.class).error("Cannot start: {}", cause.getMessage());
      LoggerFactory.getLogger(NodeApplication.class).debug("The whole failure", e);
      System.exit(1);
    }
  }

  @Bean
  Node node(Role role, NodeSettings settings) {
    return new Node(role, settings);
  }

  @Bean
  HttpHandler otherRoutes() {
    return (_, response) -> {
      response.setStatusCode(HttpStatus.NOT_FOUND);
      return response.setComplete();
    };
  }
}
