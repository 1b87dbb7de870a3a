package dev.baton.router.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.cloud.client.ServiceInstance;

/** The watch itself is tested against a real API server, among the integration tests. */
class PodWatchTest {
  private final Pod pair =
      new KubernetesSerialization()
          .unmarshal(
              """
              metadata: {name: pair}
              spec:
                containers:
                  - {name: sidecar}
                  - name: pair
                    ports:
                      - {containerPort: 9000}
                      - {name: prefill, containerPort: 8100}
                      - {name: decode, containerPort: 8200}
                      - {name: pair, containerPort: 8300}
              status:
                podIP: 127.0.0.5
                conditions: [{type: Ready, status: "True"}]
              """,
              Pod.class);

  @Test
  void eachPortThatIsNamedForARoleIsANode() {
    assertThat(urls(ListedAs.PREFILL)).containsExactly("http://127.0.0.5:8100");
    assertThat(urls(ListedAs.DECODE)).containsExactly("http://127.0.0.5:8200");
  }

  @Test
  void aPortOrALabelListsANodeOfAnyRole() {
    assertThat(urls(ListedAs.NODE)).isEmpty();
    List<ContainerPort> ports = pair.getSpec().getContainers().getLast().getPorts();
    ports.remove(1);
    ports.get(1).setName("node");
    assertThat(urls(ListedAs.NODE)).containsExactly("http://127.0.0.5:8200");
    assertThat(urls(ListedAs.DECODE)).isEmpty();

    ports.get(1).setName("http");
    assertThat(urls(ListedAs.NODE)).isEmpty();
    pair.getMetadata().setLabels(Map.of("baton.dev/role", "node"));
    assertThat(urls(ListedAs.NODE)).containsExactly("http://127.0.0.5:8200");
  }

  @Test
  void aGroupsNodesHaveNumberedPorts() {
    List<ContainerPort> ports = pair.getSpec().getContainers().getLast().getPorts();
    ports.get(1).setName("node-0");
    ports.get(2).setName("node-1");
    assertThat(urls(ListedAs.NODE))
        .containsExactly("http://127.0.0.5:8100", "http://127.0.0.5:8200");
  }

  @Test
  void anIpv6AddressIsBracketed() {
    pair.getStatus().setPodIP("::1");
    assertThat(urls(ListedAs.DECODE)).containsExactly("http://[::1]:8200");
  }

  @Test
  void aTerminatingPodIsNotListedEvenWhileItIsReady() {
    pair.getMetadata().setDeletionTimestamp("2026-01-01T00:00:00Z");
    assertThat(urls(ListedAs.DECODE)).isEmpty();
  }

  @Test
  void aPodThatIsNotReadyOrHasNoStatusIsNotListed() {
    pair.getStatus().getConditions().getFirst().setStatus("False");
    assertThat(urls(ListedAs.DECODE)).isEmpty();
    pair.setStatus(null);
    assertThat(urls(ListedAs.DECODE)).isEmpty();
  }

  @Test
  void outsideAPodNoApiServerIsGuessed() {
    assertThatThrownBy(() -> ServiceAccount.config(Map.of())).hasMessageContaining("only in a Pod");
  }

  @Test
  void aPodWithNoSuchPortHasTheRoleOfItsLabel() {
    List<ContainerPort> ports = pair.getSpec().getContainers().getLast().getPorts();
    ports.get(1).setName("bootstrap");
    ports.get(2).setName("metrics");
    assertThat(urls(ListedAs.PREFILL)).isEmpty();

    pair.getMetadata().setLabels(Map.of("llm-d.ai/role", "prefill"));
    assertThat(urls(ListedAs.DECODE)).isEmpty();
    assertThat(urls(ListedAs.PREFILL)).containsExactly("http://127.0.0.5:9000");
    ports.get(3).setName("http");
    assertThat(urls(ListedAs.PREFILL)).containsExactly("http://127.0.0.5:8300");
    pair.getMetadata().setAnnotations(Map.of("baton.dev/port", "30000"));
    assertThat(urls(ListedAs.PREFILL)).containsExactly("http://127.0.0.5:30000");
    assertThat(PodWatch.instances(pair, ListedAs.PREFILL).map(ServiceInstance::getMetadata))
        .containsExactly(Map.of(Services.BOOTSTRAP_PORT, "8100"));
  }

  private List<String> urls(ListedAs role) {
    return PodWatch.instances(pair, role).map(node -> node.getUri().toString()).toList();
  }
}
