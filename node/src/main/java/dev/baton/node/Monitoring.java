package dev.baton.node;

import dev.baton.handoff.service.NodeService;
import dev.baton.protocol.NodeState;
import java.util.Set;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.health.autoconfigure.actuate.endpoint.HealthEndpointAutoConfiguration;
import org.springframework.boot.health.autoconfigure.registry.HealthContributorRegistryAutoConfiguration;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.micrometer.metrics.autoconfigure.MetricsAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.prometheus.PrometheusMetricsExportAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.jvm.JvmMetricsAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.system.SystemMetricsAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.PropertySource;

/** The parts of Actuator that a node uses, and what they report. */
@Configuration(proxyBeanMethods = false)
@PropertySource("classpath:monitoring.properties")
@ImportAutoConfiguration({
  HealthContributorRegistryAutoConfiguration.class,
  HealthEndpointAutoConfiguration.class,
  MetricsAutoConfiguration.class,
  PrometheusMetricsExportAutoConfiguration.class,
  JvmMetricsAutoConfiguration.class,
  SystemMetricsAutoConfiguration.class
})
@Import({EngineMeters.class, Probes.class})
class Monitoring {
  @Bean
  HealthIndicator engineHealthIndicator(NodeService service) {
    return downIn(Set.of(NodeState.FAULTY), service);
  }

  @Bean
  HealthIndicator admissionHealthIndicator(NodeService service) {
    return downIn(Set.of(NodeState.FAULTY, NodeState.DRAINING), service);
  }

  private static HealthIndicator downIn(Set<NodeState> states, NodeService service) {
    return () -> Health.status(states.contains(service.state()) ? Status.DOWN : Status.UP).build();
  }
}
