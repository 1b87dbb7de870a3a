package dev.baton.node;

import dev.baton.protocol.Role;
import dev.baton.protocol.Wire;
import java.util.Map;
import org.slf4j.LoggerFactory;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.NestedExceptionUtils;
import tools.jackson.databind.json.JsonMapper;

/** Starts a node's Spring context. Its port opens only once it can serve. */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration
@EnableConfigurationProperties(NodeSettings.class)
public class NodeApplication {
  /** Runs a node whose routes are those of {@code controller}, or says why not and exits. */
  public static void run(Role role, int defaultPort, Class<?> controller, String[] args) {
    try {
      new SpringApplicationBuilder(NodeApplication.class, controller)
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
                  "immediate",
                  "spring.http.codecs.max-in-memory-size",
                  Wire.MAX_MESSAGE_BYTES))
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
  JsonMapper wireMapper() {
    return Wire.JSON;
  }
}
