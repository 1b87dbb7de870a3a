package dev.baton.it;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HTTPGetAction;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.util.Locale;
import javax.net.ssl.SSLContext;

/** A container's probes, run as a kubelet runs them. */
record Probe(Container container, String address) {
  /** Like a kubelet, it verifies no certificate. */
  static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).sslContext(trustAll()).build();

  static HttpRequest.Builder request(URI url) {
    return HttpRequest.newBuilder(url).timeout(Cluster.PATIENCE);
  }

  boolean hasStarted() {
    try (Socket _ =
        new Socket(address, port(container.getStartupProbe().getTcpSocket().getPort()))) {
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  boolean isReady() {
    return passes(container.getReadinessProbe().getHttpGet());
  }

  boolean isLive() {
    return passes(container.getLivenessProbe().getHttpGet());
  }

  URI url(HTTPGetAction get) {
    String scheme = get.getScheme().toLowerCase(Locale.ROOT);
    return URI.create(
        "%s://%s:%d%s".formatted(scheme, address, port(get.getPort()), get.getPath()));
  }

  private boolean passes(HTTPGetAction get) {
    return HTTP.sendAsync(request(url(get)).build(), HttpResponse.BodyHandlers.discarding())
        .handle((response, _) -> response != null && response.statusCode() == 200)
        .join();
  }

  private int port(IntOrString name) {
    return container.getPorts().stream()
        .filter(port -> port.getName().equals(name.getStrVal()))
        .findAny()
        .orElseThrow()
        .getContainerPort();
  }

  private static SSLContext trustAll() {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, InsecureTrustManagerFactory.INSTANCE.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
