package dev.baton.router.discovery;

import dev.baton.protocol.trust.Encryption;
import dev.baton.router.RouterProperties;
import dev.baton.router.access.Secrets;
import dev.baton.router.pool.PoolSettings;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.stereotype.Component;

/** The services that nodes are instances of, and the discovery client for addresses and Pods. */
@Component
public final class Services extends ServiceTable implements AutoCloseable {
  public static final String PREFILL = of(PoolSettings.DEFAULT_NAME, ListedAs.PREFILL);
  public static final String DECODE = of(PoolSettings.DEFAULT_NAME, ListedAs.DECODE);

  /** The key of an instance's metadata that overrides its pool's setting. */
  static final String BOOTSTRAP_PORT = "bootstrap-port";

  private final List<PodWatch> watches = new ArrayList<>();

  Services(RouterProperties settings, Secrets secrets) throws InterruptedException {
    for (Map.Entry<String, PoolSettings> pool : settings.pools().entrySet()) {
      add(pool.getKey(), pool.getValue(), secrets.encryption());
    }
  }

  static String of(String pool, ListedAs kind) {
    return pool.equals(PoolSettings.DEFAULT_NAME) ? "baton-" + kind : "baton-" + pool + "-" + kind;
  }

  private void add(String name, PoolSettings pool, Encryption encryption)
      throws InterruptedException {
    if (pool.podSelector().isBlank()) {
      for (ListedAs kind : ListedAs.values()) {
        List<ServiceInstance> instances =
            urls(pool, kind).stream()
                .filter(url -> !DnsNames.follows(url, pool, encryption))
                .map(url -> Instance.at(of(name, kind), url))
                .toList();
        offer(of(name, kind), () -> instances);
      }
      return;
    }
    PodWatch pods = new PodWatch(ServiceAccount.config(System.getenv()), pool.podSelector());
    watches.add(pods);
    for (ListedAs kind : ListedAs.values()) {
      offer(of(name, kind), () -> pods.instances(kind));
    }
  }

  /** The URLs that a pool's settings give under one word. */
  static List<URI> urls(PoolSettings pool, ListedAs kind) {
    return switch (kind) {
      case PREFILL -> pool.prefillUrl();
      case DECODE -> pool.decodeUrl();
      case NODE -> pool.nodeUrl();
    };
  }

  @Override
  public String description() {
    return "the pools' addresses and Kubernetes Pods";
  }

  @Override
  public void close() {
    watches.forEach(PodWatch::close);
  }
}
