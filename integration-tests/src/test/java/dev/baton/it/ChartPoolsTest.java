package dev.baton.it;

import static dev.baton.it.Chart.CONTAINER;
import static dev.baton.it.Chart.arguments;
import static dev.baton.it.Chart.render;
import static dev.baton.it.Chart.variables;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Several models on Baton's engine, and what routers are told of them. */
@Tag("slow")
class ChartPoolsTest {
  @Test
  void aFurtherPoolHasItsOwnSettingsAndNoneOfTheDefaultPools() throws IOException {
    Map<String, JsonNode> objects =
        render(
            """
            pools:
              default: {revision: v2, nodes: {flags: {kv-blocks: 9}}}
              default-8b:
                {engine: baton, model: org/big, servedModelName: [big, large], device: cuda, layout: paired,
                 chatTemplate: own, limits: {gapMillis: 40}, pair: {resources: {limits: {nvidia.com/gpu: 2}}}}
            """);

    assertThat(objects.get("Deployment/baton-default-8b-pair").at(CONTAINER + "/image").asString())
        .endsWith("-cuda");
    assertThat(arguments(objects, "default-8b-pair"))
        .contains("--model=org/big", "--revision=main", "--served-model-name=big", "--device=cuda")
        .doesNotContain("--kv-blocks=9");
    assertThat(arguments(objects, "router"))
        .contains(
            "--revision=v2",
            "--pools=default-8b.kind=baton",
            "--pools=default-8b.model=org/big",
            "--pools=default-8b.served-model-name=big,large",
            "--pools=default-8b.chat-template=/chat-template/default-8b.jinja",
            "--pools=default-8b.gap-limit=40")
        .anyMatch(flag -> flag.matches("--pools=default-8b.pod-selector=.*,baton/pool=default-8b"))
        .noneMatch(flag -> flag.startsWith("--chat-template"));
    assertThat(objects.get("ConfigMap/baton-chat-template").required("data"))
        .hasToString("{\"default-8b.jinja\":\"own\"}");
    assertThat(objects.get("NetworkPolicy/baton-default-8b-nodes").findValuesAsString("port"))
        .contains("8101");
  }

  @Test
  void aRouterReadsMountedModelsFromEachClaimOnceAndCanStillDownload() throws IOException {
    Map<String, JsonNode> objects =
        render(
            """
            pools:
              default: {model: /cache/models/a, modelCache: &claim {persistentVolumeClaim: {claimName: m}}}
              b: {engine: baton, model: /cache/models/b, modelCache: *claim}
              c: {engine: baton, model: org/c}
            """);

    JsonNode router = objects.get("Deployment/baton-router");
    assertThat(router.findValuesAsString("claimName")).containsExactly("m");
    assertThat(router.findValuesAsString("mountPath")).contains("/cache/models", "/cache/pools/b");
    assertThat(arguments(objects, "router"))
        .contains(
            "--model=/cache/models/a",
            "--pools=b.model=/cache/pools/b/b",
            "--pools=b.served-model-name=/cache/models/b");
    assertThat(variables(router.requiredAt(CONTAINER)))
        .containsEntry("HF_HOME", "/tmp/hub")
        .doesNotContainKey("HF_HUB_OFFLINE");
  }

  @Test
  void aRouterReadsTheHubsCacheOfAnOfflinePool() throws IOException {
    Map<String, JsonNode> objects =
        render(
            "pools: {default: {enabled: false}, b: {engine: baton, model: org/b, offline: true}}");

    assertThat(variables(objects.get("Deployment/baton-router").requiredAt(CONTAINER)))
        .containsEntry("HF_HOME", "/cache/pools/b")
        .containsEntry("HF_HUB_OFFLINE", "1");
  }

  @Test
  void aChatTemplateReachesTheRoutersAsItIs() throws IOException {
    Map<String, JsonNode> objects = render("router: {chatTemplate: \"{{ '<｜a｜>' }}\\n  b \"}");

    JsonNode pod = objects.get("Deployment/baton-router").requiredAt("/spec/template");
    assertThat(
            objects.get("ConfigMap/baton-chat-template").at("/data/chat_template.jinja").asString())
        .isEqualTo("{{ '<｜a｜>' }}\n  b ");
    assertThat(arguments(objects, "router"))
        .contains("--chat-template=/chat-template/chat_template.jinja");
    assertThat(pod.findValuesAsString("mountPath")).contains("/chat-template");
    assertThat(pod.findValue("configMap").path("name").asString()).isEqualTo("baton-chat-template");
    assertThat(pod.at("/metadata/annotations").propertyNames()).contains("checksum/chat-template");
  }

  @Test
  void onlyRoutersAreToldTheLimitsAndAPoolOfWorkersMayHaveItsOwn() throws IOException {
    Map<String, JsonNode> objects =
        render(
            """
            limits: {ttftMillis: 1000000, gapMillis: "12.5"}
            pools: {big: {engine: vllm, podSelector: a, limits: {gapMillis: 40}}}
            """);

    assertThat(arguments(objects, "router")).contains("--ttft-limit=1000000", "--gap-limit=12.5");
    assertThat(arguments(objects, "decode")).noneMatch(flag -> flag.contains("-limit"));
    assertThat(arguments(objects, "router"))
        .contains("--pools=big.gap-limit=40")
        .noneMatch(flag -> flag.contains("big.ttft-limit"));
  }
}
