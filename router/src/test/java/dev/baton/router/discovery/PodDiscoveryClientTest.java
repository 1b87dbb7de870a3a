package dev.baton.router.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The watch itself is tested against a real API server, among the integration tests. */
class PodDiscoveryClientTest {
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
    assertThat(urls(Services.PREFILL)).containsExactly("http://127.0.0.5:8100");
    assertThat(urls(Services.DECODE)).containsExactly("http://127.0.0.5:8200");
  }

  @Test
  void anIpv6AddressIsBracketed() {
    pair.getStatus().setPodIP("::1");
    assertThat(urls(Services.DECODE)).containsExactly("http://[::1]:8200");
  }

  @Test
  void aTerminatingPodIsNotListedEvenWhileItIsReady() {
    pair.getMetadata().setDeletionTimestamp("2026-01-01T00:00:00Z");
    assertThat(urls(Services.DECODE)).isEmpty();
  }

  @Test
  void aPodThatIsNotReadyOrHasNoStatusIsNotListed() {
    pair.getStatus().getConditions().getFirst().setStatus("False");
    assertThat(urls(Services.DECODE)).isEmpty();
    pair.setStatus(null);
    assertThat(urls(Services.DECODE)).isEmpty();
  }

  @Test
  void outsideAPodNoApiServerIsGuessed() {
    assertThatThrownBy(() -> ServiceAccount.config(Map.of())).hasMessageContaining("only in a Pod");
  }

  private List<String> urls(String service) {
    return PodDiscoveryClient.instances(pair, service)
        .map(node -> node.getUri().toString())
        .toList();
  }
}
