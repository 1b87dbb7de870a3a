package dev.baton.it;

import static dev.baton.it.Chart.CONTAINER;
import static dev.baton.it.Chart.arguments;
import static dev.baton.it.Chart.render;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The Pods of Baton's nodes in each layout. */
@Tag("slow")
class ChartLayoutsTest {
  @Test
  void nodesWithNoFixedRoleAreOneDeployment() throws IOException {
    Map<String, JsonNode> objects = render("pools: {default: {layout: auto}}");

    JsonNode node = objects.get("Deployment/baton-node").requiredAt(CONTAINER);
    assertThat(arguments(objects, "node")).startsWith("node").contains("--kv-port=8201");
    assertThat(node.required("ports")).hasToString("[{\"containerPort\":8200,\"name\":\"node\"}]");
    assertThat(node.findValuesAsString("port")).containsOnly("node");
    assertThat(objects)
        .containsKeys("PodDisruptionBudget/baton-node", "NetworkPolicy/baton-nodes")
        .doesNotContainKeys("Deployment/baton-prefill", "Deployment/baton-decode");
  }

  @Test
  void severalNodesOfAPodShareItsCoresAndEachHasItsOwnPorts() throws IOException {
    Map<String, JsonNode> objects =
        render(
            "pools: {default: {layout: auto, node: {nodesPerPod: 3, resources: {requests: {cpu: 6}}}}}");

    JsonNode group = objects.get("Deployment/baton-node").requiredAt(CONTAINER);
    assertThat(arguments(objects, "node")).startsWith("group").contains("--nodes=3", "--threads=2");
    assertThat(group.required("ports"))
        .extracting(port -> port.required("name").asString() + ":" + port.required("containerPort"))
        .containsExactly("node-0:8400", "node-1:8440", "node-2:8480", "group:8300");
    assertThat(group.findValuesAsString("port")).containsOnly("group");
    JsonNode rules = objects.get("NetworkPolicy/baton-nodes").requiredAt("/spec/ingress");
    assertThat(rules.get(0).findValuesAsString("port")).contains("8400", "8441", "8514");
    assertThat(rules.get(1).findValuesAsString("port")).contains("8480").doesNotContain("8481");
  }

  @Test
  void aRoleHasItsOwnStagesInEitherLayoutAndOnlyNodesSpeculate() throws IOException {
    String staged =
        "pools: {default: {layout: %s, loadFormat: dummy, speculate: ngram, nodes: {devices: [0, 1]}, decode: {split: [18, 14]}}}";
    Map<String, JsonNode> separate = render(staged.formatted("separate"));
    Map<String, JsonNode> paired = render(staged.formatted("paired"));

    assertThat(arguments(separate, "decode"))
        .contains("--devices=0,1", "--split=18,14", "--speculate=ngram", "--load-format=dummy");
    assertThat(arguments(separate, "prefill"))
        .contains("--speculate=ngram")
        .noneMatch(flag -> flag.contains("split"));
    assertThat(arguments(separate, "router"))
        .contains("--load-format=dummy")
        .noneMatch(flag -> flag.contains("speculate"));
    assertThat(arguments(paired, "pair")).contains("--devices=0,1", "--decode-split=18,14");
  }
}
