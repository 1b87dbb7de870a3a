package dev.baton.router.discovery;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * The API server and the identity that Kubernetes gives this Pod. The client's own search is not
 * used, since it would also follow a kubeconfig, or a proxy that is set for the model hub.
 */
final class ServiceAccount {
  private static final Path FOLDER = Path.of("/var/run/secrets/kubernetes.io/serviceaccount");

  private ServiceAccount() {}

  static Config config(Map<String, String> environment) {
    String host = environment.get("KUBERNETES_SERVICE_HOST");
    String port = environment.get("KUBERNETES_SERVICE_PORT");
    if (host == null || port == null || !Files.exists(FOLDER.resolve("token"))) {
      throw new IllegalArgumentException(
          "baton.pod-selector works only in a Pod that has its service account's token mounted");
    }
    return new ConfigBuilder(Config.empty())
        .withMasterUrl(
            "https://%s:%s".formatted(host.contains(":") ? "[" + host + "]" : host, port))
        .withCaCertFile(FOLDER.resolve("ca.crt").toString())
        .withNamespace(read("namespace"))
        .withOauthTokenProvider(() -> read("token")) // the kubelet renews it
        .withRequestRetryBackoffLimit(3)
        .build();
  }

  private static String read(String file) {
    try {
      return Files.readString(FOLDER.resolve(file)).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
