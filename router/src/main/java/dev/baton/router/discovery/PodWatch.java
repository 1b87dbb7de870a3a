package dev.baton.router.discovery;

import dev.baton.router.nodes.NodeClient;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.springframework.cloud.client.DefaultServiceInstance;
import org.springframework.cloud.client.ServiceInstance;

/**
 * Finds nodes by watching Pods: each port named {@code node}, {@code prefill} or {@code decode} of
 * a ready Pod is one, and so is a Pod with no such port whose label has one of those words. Spring
 * Cloud Kubernetes' own client reads Services' endpoints, which lag behind their Pods.
 */
final class PodWatch implements AutoCloseable {
  private static final Duration FIRST_LIST_WAIT = Duration.ofSeconds(30);

  private static final List<String> ROLE_LABELS = List.of("baton.dev/role", "llm-d.ai/role");
  private static final String PORT_ANNOTATION = "baton.dev/port";

  private final KubernetesClient kubernetes;
  private final SharedIndexInformer<Pod> pods;

  /** Fails if the Pods cannot be listed. A later outage is waited out, with the last list. */
  PodWatch(Config config, String selector) throws InterruptedException {
    kubernetes = new KubernetesClientBuilder().withConfig(config).build();
    pods = kubernetes.pods().withLabelSelector(selector).runnableInformer(0);
    pods.exceptionHandler((started, _) -> started);
    try {
      pods.start().toCompletableFuture().get(FIRST_LIST_WAIT.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      close();
      throw new IllegalStateException(
          "cannot list and watch the Pods of baton.pod-selector in the namespace %s: %s"
              .formatted(config.getNamespace(), NodeClient.explain(e)));
    }
  }

  List<ServiceInstance> instances(ListedAs kind) {
    return pods.getStore().list().stream().flatMap(pod -> instances(pod, kind)).toList();
  }

  /** A terminating Pod has none. Routing still reaches its nodes until their streams have left. */
  static Stream<ServiceInstance> instances(Pod pod, ListedAs kind) {
    if (pod.isMarkedForDeletion()
        || !Readiness.isPodReady(pod)
        || pod.getStatus().getPodIP() == null) {
      return Stream.empty();
    }
    String address = pod.getStatus().getPodIP();
    String host = address.contains(":") ? "[" + address + "]" : address;
    Map<String, String> metadata = new HashMap<>();
    named(pod, "bootstrap").forEach(port -> metadata.put(Services.BOOTSTRAP_PORT, port.toString()));
    boolean namesRoles =
        Stream.of(ListedAs.PREFILL, ListedAs.DECODE, kind)
            .anyMatch(any -> named(pod, any.toString()).findAny().isPresent());
    return (namesRoles ? named(pod, kind.toString()) : labelled(pod, kind))
        .map(port ->
            new DefaultServiceInstance(
                pod.getMetadata().getName(), kind.toString(), host, port, false, metadata));
  }

  /** The port of a Pod that was not made for Baton, if it has this role. */
  private static Stream<Integer> labelled(Pod pod, ListedAs kind) {
    Optional<String> label =
        ROLE_LABELS.stream()
            .map(pod.getMetadata().getLabels()::get)
            .filter(Objects::nonNull)
            .findFirst();
    if (!label.equals(Optional.of(kind.toString()))) {
      return Stream.empty();
    }
    Stream<Integer> annotated =
        Stream.ofNullable(pod.getMetadata().getAnnotations().get(PORT_ANNOTATION))
            .filter(port -> port.matches("\\d{1,5}"))
            .map(Integer::valueOf);
    return Stream.of(annotated, named(pod, "http"), ports(pod).map(ContainerPort::getContainerPort))
        .flatMap(ports -> ports)
        .limit(1);
  }

  private static Stream<Integer> named(Pod pod, String name) {
    // A Pod's ports must differ in name, so a group's are node-0, node-1 and so on.
    String pattern = name.equals(ListedAs.NODE.toString()) ? name + "(-\\d+)?" : name;
    return ports(pod)
        .filter(port -> port.getName() != null && port.getName().matches(pattern))
        .map(ContainerPort::getContainerPort);
  }

  private static Stream<ContainerPort> ports(Pod pod) {
    return pod.getSpec().getContainers().stream()
        .flatMap(container -> container.getPorts().stream());
  }

  @Override
  public void close() {
    pods.close();
    kubernetes.close();
  }
}
