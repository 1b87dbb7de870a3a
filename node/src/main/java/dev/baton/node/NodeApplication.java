package dev.baton.node;

import dev.baton.handoff.service.Exit;
import dev.baton.handoff.service.NodeService;
import dev.baton.node.join.Routers;
import dev.baton.protocol.Complaints;
import dev.baton.protocol.DescriptorGuard;
import dev.baton.protocol.HostName;
import dev.baton.protocol.trust.Trust;
import dev.baton.rpc.StallTimeout;
import dev.baton.transfer.TransferException;
import java.net.BindException;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.reactor.netty.NettyServerCustomizer;
import org.springframework.boot.reactor.netty.autoconfigure.NettyReactiveWebServerAutoConfiguration;
import org.springframework.boot.web.server.PortInUseException;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.DependsOn;
import org.springframework.context.annotation.Import;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.HttpStatus;
import org.springframework.http.client.ReactorResourceFactory;
import org.springframework.http.server.reactive.HttpHandler;

/**
 * The process behind {@code baton node}, {@code prefill} and {@code decode}. Its port opens only
 * once it can serve.
 */
@Configuration(proxyBeanMethods = false)
@ImportAutoConfiguration(NettyReactiveWebServerAutoConfiguration.class)
@EnableConfigurationProperties(NodeSettings.class)
@Import({NodeRoutes.class, Monitoring.class, Joining.class})
public class NodeApplication {
  private static final Logger LOG = LoggerFactory.getLogger(NodeApplication.class);

  /** Runs a node until it has drained or failed, or says why it cannot start. Then it exits. */
  public static void main(String[] args) {
    HostName.shortenJvmCache();
    NodeService service;
    try {
      service = start(args).getBean(NodeService.class);
    } catch (RuntimeException e) {
      LOG.error("{}{}", Complaints.CANNOT_START, Complaints.fromEnvironment().about(reason(e)));
      LOG.debug("The whole failure", e);
      System.exit(1);
      return;
    }
    if (service.exit().join() == Exit.FAILED) {
      LOG.error("Stopping: {}", service.status().fault());
      Runtime.getRuntime().halt(1); // tidying up could wait for ever on a device that hangs
    }
    System.exit(0);
  }

  /** The outermost cause that is Baton's own has the context that its root lacks. */
  private static Throwable reason(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof PortInUseException taken) {
        return new IllegalStateException(
            "port %d is in use; choose another with --port".formatted(taken.getPort()));
      }
      if (cause instanceof TransferException && cause.getCause() instanceof BindException) {
        return new IllegalStateException(cause.getMessage() + "; choose another with --kv-port");
      }
      if (cause.getClass().getName().startsWith("dev.baton.")) {
        return cause;
      }
    }
    return NestedExceptionUtils.getMostSpecificCause(failure);
  }

  /** Closing the context drains it. */
  static ConfigurableApplicationContext start(String... args) {
    return new SpringApplicationBuilder(NodeApplication.class)
        .bannerMode(Banner.Mode.OFF)
        .logStartupInfo(false)
        .properties(
            Map.of(
                "server.address", "${baton.host:127.0.0.1}",
                "server.port", "${baton.port}",
                "server.shutdown", "immediate"))
        .run(args);
  }

  @Bean
  @DependsOn(Joining.ROUTERS)
  Node node(NodeSettings settings, Trust trust) {
    return new Node(settings, trust);
  }

  @Bean
  NodeService service(Node node) {
    return node.service();
  }

  /** SIGTERM closes the context, and Spring stops nothing until this returns. */
  @Bean
  ApplicationListener<ContextClosedEvent> drainBeforeClosing(
      NodeService service, Routers routers, Connections connections) {
    return _ -> {
      service.drain();
      service.exit().join();
      routers.leave();
      connections.hangUp();
    };
  }

  @Bean
  Trust trust(NodeSettings settings) {
    Trust trust = Trust.of(settings.clusterToken(), settings.encryption());
    if (!trust.encrypts()) {
      LOG.info("Encryption is off: prompts and KV leave this node in clear");
    } else if (!settings.host().isLoopbackAddress()) {
      trust.tls(); // or the first connection would hold up an event loop for it
    }
    return trust;
  }

  @Bean
  Connections connections(Trust trust) {
    return new Connections(trust);
  }

  @Bean
  NettyServerCustomizer descriptorGuard() {
    return server -> server.doOnBound(bound -> DescriptorGuard.addTo(bound.channel(), LOG::error));
  }

  @Bean
  NettyServerCustomizer stallTimeout(NodeSettings settings) {
    return new StallTimeout(settings.limits().handoff().leaseTerm())::apply;
  }

  /** Netty's threads go with the process. Stopping them would add seconds to every exit. */
  @Bean
  ReactorResourceFactory nettyThreads() {
    return new ReactorResourceFactory() {
      @Override
      public void stop() {}
    };
  }

  @Bean
  HttpHandler otherRoutes() {
    return (_, response) -> {
      response.setStatusCode(HttpStatus.NOT_FOUND);
      return response.setComplete();
    };
  }
}
