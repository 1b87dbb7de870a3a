package dev.baton.router.discovery;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.cloud.client.discovery.DiscoveryClient;

/** A discovery client whose services are fixed as it is made, while their instances change. */
abstract class ServiceTable implements DiscoveryClient {
  private final Map<String, Supplier<List<ServiceInstance>>> services = new LinkedHashMap<>();

  final void offer(String service, Supplier<List<ServiceInstance>> instances) {
    services.put(service, instances);
  }

  @Override
  public List<ServiceInstance> getInstances(String service) {
    return services.getOrDefault(service, List::of).get();
  }

  @Override
  public List<String> getServices() {
    return List.copyOf(services.keySet());
  }
}
