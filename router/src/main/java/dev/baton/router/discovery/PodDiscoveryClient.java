package dev.baton.router.discovery;

import dev.baton.router.nodes.NodeClient;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.springframework.cloud.client.DefaultServiceInstance;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.cloud.client.discovery.DiscoveryClient;

/**
 * Finds nodes by watching Pods: each port named {@code prefill} or {@code decode} of a ready Pod is
 * one. Spring Cloud Kubernetes' own client reads Services' endpoints, which lag behind their Pods.
 */
final class PodDiscoveryClient implements DiscoveryClient, AutoCloseable {
  private static final Duration FIRST_LIST_WAIT = Duration.ofSeconds(30);

  private static final Map<String, String> PORT_NAMES =
      Map.of(Services.PREFILL, "prefill", Services.DECODE, "decode");

  private final KubernetesClient kubernetes;
  private final SharedIndexInformer<Pod> pods;

  /** Fails if the Pods cannot be listed. A later outage is waited out, with the last list. */
  PodDiscoveryClient(Config config, String selector) throws InterruptedException {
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

  @Override
  public List<ServiceInstance> getInstances(String service) {
    return pods.getStore().list().stream().flatMap(pod -> instances(pod, service)).toList();
  }

  /** A terminating Pod has none. Routing still reaches its nodes until their streams have left. */
  static Stream<ServiceInstance> instances(Pod pod, String service) {
    if (pod.isMarkedForDeletion()
        || !Readiness.isPodReady(pod)
        || pod.getStatus().getPodIP() == null) {
      return Stream.empty();
    }
    String address = pod.getStatus().getPodIP();
    String host = address.contains(":") ? "[" + address + "]" : address;
    return pod.getSpec().getContainers().stream()
        .flatMap(container -> container.getPorts().stream())
        .filter(port -> port.getName() != null && port.getName().equals(PORT_NAMES.get(service)))
        .map(port ->
            new DefaultServiceInstance(
                pod.getMetadata().getName(), service, host, port.getContainerPort(), false));
  }

  @Override
  public List<String> getServices() {
    return List.copyOf(PORT_NAMES.keySet());
  }

  @Override
  public String description() {
    return "Kubernetes Pods";
  }

  @Override
  public void close() {
    pods.close();
    kubernetes.close();
  }
}
