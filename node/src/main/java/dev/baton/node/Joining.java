package dev.baton.node;

import dev.baton.handoff.service.NodeService;
import dev.baton.node.join.JoinSettings;
import dev.baton.node.join.Routers;
import dev.baton.protocol.NodeState;
import dev.baton.protocol.trust.Trust;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.web.server.context.WebServerInitializedEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Joins the routers once the node's port is open. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(JoinSettings.class)
class Joining {
  /** The node depends on this bean, so that a mistake is named before the model is loaded. */
  static final String ROUTERS = "routers";

  @Bean(ROUTERS)
  Routers routers(JoinSettings settings, NodeSettings node, Trust trust) {
    return new Routers(settings, node.host(), trust);
  }

  @Bean
  ApplicationListener<WebServerInitializedEvent> join(Routers routers, NodeService service) {
    return event ->
        routers.join(
            service.card().id(),
            event.getWebServer().getPort(),
            () -> service.status().state() != NodeState.DRAINING);
  }
}
