package dev.baton.router;

import dev.baton.router.discovery.Services;
import java.net.URI;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.cloud.client.DefaultServiceInstance;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.cloud.client.discovery.DiscoveryClient;

/** A discovery client that, while it lists any decode node, overrides the router's flags. */
final class FakeRegistry implements DiscoveryClient {
  final AtomicInteger failures = new AtomicInteger();
  volatile List<FakeNode> decodes = List.of();
  volatile boolean failing;

  @Override
  public List<ServiceInstance> getInstances(String service) {
    if (failing) {
      failures.incrementAndGet();
      throw new IllegalStateException("scripted outage");
    }
    return service.equals(Services.DECODE)
        ? decodes.stream().map(FakeRegistry::instance).toList()
        : List.of();
  }

  private static ServiceInstance instance(FakeNode node) {
    URI url = URI.create(node.url());
    return new DefaultServiceInstance(
        node.id, Services.DECODE, url.getHost(), url.getPort(), false);
  }

  @Override
  public List<String> getServices() {
    return List.of(Services.DECODE);
  }

  @Override
  public String description() {
    return "a test's list";
  }

  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }
}
