package dev.baton.router.discovery;

import dev.baton.router.wire.WorkerUrls;
import java.net.URI;
import java.util.Map;
import org.springframework.cloud.client.ServiceInstance;

/** An instance that keeps its whole URL, since that of a worker may hold a name. */
record Instance(String getServiceId, URI getUri) implements ServiceInstance {
  /** In the form that all sources share: a scheme, a host and a port. */
  static ServiceInstance at(String service, URI url) {
    return new Instance(service, origin(url, url.getHost()));
  }

  static URI origin(URI url, String host) {
    return URI.create(url.getScheme() + "://" + host + ":" + WorkerUrls.port(url));
  }

  @Override
  public String getHost() {
    return getUri.getHost();
  }

  @Override
  public int getPort() {
    return getUri.getPort();
  }

  @Override
  public boolean isSecure() {
    return getUri.getScheme().equals("https");
  }

  @Override
  public Map<String, String> getMetadata() {
    return Map.of();
  }
}
