package dev.baton.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** The chart as a release named baton, in a namespace of its own that enforces Pod Security. */
final class Release {
  static final Path CHART = Installation.ROOT.resolve("helm/baton");

  private static final AtomicInteger COUNT = new AtomicInteger();

  final ControlPlane plane = ControlPlane.shared();
  final KubernetesClient client = plane.client;
  final String namespace = "test-" + COUNT.incrementAndGet();

  /** The level is "restricted", "baseline" or "privileged". */
  Release(String level) throws IOException, GeneralSecurityException {
    client
        .resource(
            new NamespaceBuilder()
                .withNewMetadata()
                .withName(namespace)
                .addToLabels("pod-security.kubernetes.io/enforce", level)
                .endMetadata()
                .build())
        .create();
  }

  /** Installs, or upgrades with these values on top of the last. */
  String apply(String values, String... options) throws IOException {
    Path file = Files.writeString(Files.createTempFile(plane.folder, "values", ".yaml"), values);
    List<String> words =
        new ArrayList<>(List.of("upgrade", "--install", "--reset-then-reuse-values"));
    words.addAll(List.of("baton", CHART.toString()));
    words.addAll(List.of(options));
    words.add("--values=" + file);
    return helm(words.toArray(String[]::new));
  }

  String helm(String... arguments) {
    ProcessBuilder helm = DeployTools.program("helm", plane.folder, arguments);
    helm.command().addAll(List.of("--kubeconfig=" + plane.kubeconfig, "--namespace=" + namespace));
    return DeployTools.run(helm);
  }

  List<Pod> pods() {
    return client.pods().inNamespace(namespace).list().getItems();
  }

  List<Deployment> deployments() {
    return client.apps().deployments().inNamespace(namespace).list().getItems();
  }

  String secret(String name, String key) {
    String coded = client.secrets().inNamespace(namespace).withName(name).get().getData().get(key);
    return new String(Base64.getDecoder().decode(coded), UTF_8);
  }

  static String component(Pod pod) {
    return pod.getMetadata().getLabels().get("app.kubernetes.io/component");
  }
}
