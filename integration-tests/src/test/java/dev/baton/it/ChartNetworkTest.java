package dev.baton.it;

import static dev.baton.it.Chart.CONTAINER;
import static dev.baton.it.Chart.arguments;
import static dev.baton.it.Chart.render;
import static dev.baton.it.Chart.variables;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Who reaches routers and nodes, and by what way. */
@Tag("slow")
class ChartNetworkTest {
  @Test
  void byDefaultOnlyRoutersAndNodesReachNodes() throws IOException {
    Map<String, JsonNode> objects = render("");

    JsonNode policy = objects.get("NetworkPolicy/baton-nodes").required("spec");
    JsonNode nodes = policy.requiredAt("/podSelector/matchLabels");
    assertThat(
            objects
                .get("Deployment/baton-decode")
                .requiredAt("/spec/template/metadata/labels")
                .properties())
        .containsAll(nodes.properties());
    assertThat(
            policy
                .required("ingress")
                .valueStream()
                .map(rule -> rule.required("from").findValues("matchLabels")))
        .containsExactly(
            List.of(nodes), List.of(objects.get("Service/baton").requiredAt("/spec/selector")));
  }

  @Test
  void nodesReachEachOtherOnlyAtThePortsThatTheyAreGiven() throws IOException {
    Map<String, JsonNode> separate = render("");

    assertThat(arguments(separate, "prefill")).contains("--kv-port=8101");
    assertThat(arguments(separate, "decode")).contains("--kv-port=8201");
    assertThat(arguments(render("pools: {default: {layout: paired}}"), "pair"))
        .contains("--prefill-kv-port=8101", "--decode-kv-port=8201");
    assertThat(separate.get("NetworkPolicy/baton-nodes").requiredAt("/spec/ingress/0/ports"))
        .extracting(port -> port.required("port").asInt())
        .contains(8100, 8101, 8102, 8200, 8201, 8202)
        .allMatch(port -> port >= 8100 && port < 8300);
  }

  @Test
  void oneValueTurnsEncryptionOffForRoutersAndNodes() throws IOException {
    Map<String, JsonNode> objects = render("encryption: false");

    for (String component : List.of("router", "prefill", "decode")) {
      assertThat(variables(objects.get("Deployment/baton-" + component).requiredAt(CONTAINER)))
          .containsEntry("BATON_ENCRYPTION", "off");
    }
  }

  @Test
  void aClientStaysOnOneRouterUnlessAffinityIsOff() throws IOException {
    String ingress = "ingress: {enabled: true}\n";
    Map<String, JsonNode> sticky = render(ingress);
    Map<String, JsonNode> spread = render(ingress + "service: {sessionAffinity: None}");

    assertThat(sticky.get("Service/baton").at("/spec/sessionAffinity").asString())
        .isEqualTo("ClientIP");
    assertThat(sticky.get("Ingress/baton").toString())
        .contains("upstream-hash-by\":\"$remote_addr");
    assertThat(spread.get("Service/baton").at("/spec/sessionAffinity").asString())
        .isEqualTo("None");
    assertThat(spread.get("Ingress/baton").toString()).doesNotContain("upstream-hash-by");
  }

  @Test
  void aGatewaysRouteHasOnlyTheInferencePathsAndCutsNoStream() throws IOException {
    Map<String, JsonNode> objects =
        render("{httpRoute: {enabled: true, parentRefs: [{name: edge}]}, service: {port: 80}}");

    JsonNode rule = objects.get("HTTPRoute/baton").requiredAt("/spec/rules/0");
    assertThat(rule.findValuesAsString("value")).contains("/v1").doesNotContain("/");
    assertThat(rule.required("backendRefs")).hasToString("[{\"name\":\"baton\",\"port\":80}]");
    assertThat(rule.requiredAt("/timeouts/request").asString()).isEqualTo("0s");
  }

  @Test
  void prometheusScrapesEachNodeOfAPodAndReachesNoPortForKv() throws IOException {
    Map<String, JsonNode> objects =
        render(
            """
            monitoring: {podMonitor: {enabled: true}}
            networkPolicy: {metricsFrom: [{namespaceSelector: {}}]}
            pools:
              default: {layout: auto, node: {nodesPerPod: 2}}
              b: {engine: baton, model: b, layout: paired}
            """);

    assertThat(objects.get("PodMonitor/baton-nodes").findValuesAsString("port"))
        .containsExactlyInAnyOrder("node-0", "node-1", "prefill", "decode");
    assertThat(objects.get("NetworkPolicy/baton-nodes").requiredAt("/spec/ingress"))
        .filteredOn(rule -> rule.findValue("namespaceSelector") != null)
        .flatMap(rule -> rule.findValuesAsString("port"))
        .containsExactly("8100", "8200", "8400", "8440");
  }
}
