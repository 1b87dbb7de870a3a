package dev.baton.router.discovery;

import dev.baton.router.RouterProperties;
import dev.baton.router.pool.PoolSettings;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.cloud.client.DefaultServiceInstance;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.cloud.client.discovery.DiscoveryClient;
import org.springframework.stereotype.Component;

/** The services that nodes are instances of, and the discovery client that finds every pool's. */
@Component
public final class Services implements DiscoveryClient, AutoCloseable {
  public static final String PREFILL = of(PoolSettings.DEFAULT_NAME, ListedAs.PREFILL);
  public static final String DECODE = of(PoolSettings.DEFAULT_NAME, ListedAs.DECODE);

  /** The key of an instance's metadata that overrides its pool's setting. */
  static final String BOOTSTRAP_PORT = "bootstrap-port";

  private final Map<String, Supplier<List<ServiceInstance>>> services = new LinkedHashMap<>();
  private final List<PodWatch> watches = new ArrayList<>();

  Services(RouterProperties settings) throws InterruptedException {
    for (Map.Entry<String, PoolSettings> pool : settings.pools().entrySet()) {
      add(pool.getKey(), pool.getValue());
    }
  }

  static String of(String pool, ListedAs kind) {
    return pool.equals(PoolSettings.DEFAULT_NAME) ? "baton-" + kind : "baton-" + pool + "-" + kind;
  }

  private void add(String name, PoolSettings pool) throws InterruptedException {
    if (pool.podSelector().isBlank()) {
      list(of(name, ListedAs.NODE), pool.nodeUrl());
      list(of(name, ListedAs.PREFILL), pool.prefillUrl());
      list(of(name, ListedAs.DECODE), pool.decodeUrl());
      return;
    }
    PodWatch pods = new PodWatch(ServiceAccount.config(System.getenv()), pool.podSelector());
    watches.add(pods);
    for (ListedAs kind : ListedAs.values()) {
      services.put(of(name, kind), () -> pods.instances(kind));
    }
  }

  private void list(String service, List<URI> urls) {
    List<ServiceInstance> instances =
        urls.stream()
            .<ServiceInstance>map(url ->
                new DefaultServiceInstance(
                    url.toString(),
                    service,
                    url.getHost(),
                    url.getPort(),
                    url.getScheme().equals("https")))
            .toList();
    services.put(service, () -> instances);
  }

  @Override
  public List<ServiceInstance> getInstances(String service) {
    return services.getOrDefault(service, List::of).get();
  }

  @Override
  public List<String> getServices() {
    return List.copyOf(services.keySet());
  }

  @Override
  public String description() {
    return "the pools' URLs and Kubernetes Pods";
  }

  @Override
  public void close() {
    watches.forEach(PodWatch::close);
  }
}
