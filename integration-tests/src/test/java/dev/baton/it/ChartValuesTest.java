package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.protocol.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.util.FileSystemUtils;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;

/** What values make of the chart, the kinds that need an operator included. */
@Tag("slow")
class ChartValuesTest {
  private static final String POD = "/spec/template/spec";
  private static final String CONTAINER = POD + "/containers/0";

  @TempDir Path folder;
  private Path chart = Release.CHART;

  @BeforeAll
  static void tools() {
    DeployTools.assumeInstalled();
  }

  @Test
  void theMoreSpecificValueWinsAndExtrasAddUp() throws IOException {
    Map<String, JsonNode> objects =
        render(
            """
            podDefaults:
              extraEnv: [{name: A, value: all}, {name: B, value: all}]
            pools:
              default:
                servedModelName: "yes: #1"
                nodes: {flags: {kv-blocks: 1000000, checksums: true}}
                decode:
                  resources: {requests: {cpu: 4500m}}
                  flags: {checksums: false}
                  extraEnv: [{name: B, value: decode}]
                  disruptionBudget: {enabled: false}
            """);

    JsonNode decode = objects.get("Deployment/baton-decode").requiredAt(CONTAINER);
    assertThat(arguments(objects, "decode"))
        .contains("--kv-blocks=1000000", "--checksums=false", "--threads=4");
    assertThat(arguments(objects, "prefill")).contains("--checksums=true", "--threads=1");
    assertThat(arguments(objects, "router")).contains("--served-model-name=yes: #1");
    assertThat(decode.required("env").findValuesAsString("value")).containsExactly("all", "decode");
    assertThat(decode.requiredAt("/resources/requests/memory").asString()).isEqualTo("2Gi");
    assertThat(objects)
        .containsKey("PodDisruptionBudget/baton-prefill")
        .doesNotContainKey("PodDisruptionBudget/baton-decode");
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
  void aGracePeriodOutlastsItsDrainUnlessTheProcessHangs() throws IOException {
    Map<String, JsonNode> objects =
        render(
            """
            router: {timeouts: {unrouteSeconds: 20, shutdownSeconds: 900}}
            pools: {default: {timeouts: {drainSeconds: 3000}}}
            """);

    String grace = POD + "/terminationGracePeriodSeconds";
    assertThat(arguments(objects, "decode")).contains("--drain-timeout=3000s");
    assertThat(objects.get("Deployment/baton-decode").requiredAt(grace).asInt())
        .isGreaterThan(3000);
    assertThat(arguments(objects, "router")).contains("--shutdown-timeout=900s");
    assertThat(objects.get("Deployment/baton-router").requiredAt(grace).asInt()).isGreaterThan(920);
    String hung = CONTAINER + "/livenessProbe/terminationGracePeriodSeconds";
    assertThat(objects.get("Deployment/baton-decode").requiredAt(hung).asInt()).isEqualTo(30);
  }

  @Test
  void anExistingSecretIsNotGeneratedAndNodesGetNoClientsKey() throws IOException {
    Map<String, JsonNode> objects =
        render(
            """
            secrets:
              clusterToken: {existingSecret: mine, key: shared}
              hubToken: {existingSecret: hub}
            """);

    assertThat(objects.get("Secret/baton").required("data").propertyNames())
        .containsExactlyInAnyOrder("api-key", "operator-token");
    assertThat(objects.get("Deployment/baton-decode").findValues("secretKeyRef"))
        .map(secret -> secret.required("name").asString() + "/" + secret.required("key").asString())
        .containsExactly("mine/shared", "hub/token");
  }

  @Test
  void prefillScalesOnQueuedTokensDecodeOnKvUseAndAPairOnBoth() throws IOException {
    String scaled =
        """
        keda: {prometheusUrl: "http://prometheus"}
        pools: {default: {layout: %s, nodes: {autoscaling: {enabled: true}}}}
        """;
    Map<String, JsonNode> separate = render(scaled.formatted("separate"));
    Map<String, JsonNode> paired = render(scaled.formatted("paired"));

    assertThat(separate.get("ScaledObject/baton-prefill").findValuesAsString("query"))
        .singleElement()
        .asString()
        .contains("baton_node_queued_prompt_tokens{namespace=\"llm\",job=\"baton\"");
    assertThat(separate.get("ScaledObject/baton-decode").findValuesAsString("query"))
        .singleElement()
        .asString()
        .contains("baton_node_blocks{");
    assertThat(paired.get("ScaledObject/baton-pair").findValuesAsString("threshold"))
        .containsExactlyInAnyOrder("8192", "0.7");
    assertThat(paired.get("Deployment/baton-pair").required("spec").has("replicas")).isFalse();
  }

  @Test
  void nodesWithNoFixedRoleAreOneDeploymentThatScalesOnTheNeedsOfBothRoles() throws IOException {
    Map<String, JsonNode> objects =
        render(
            """
            keda: {prometheusUrl: "http://prometheus"}
            pools: {default: {layout: auto, node: {autoscaling: {enabled: true, kvUse: 0.5}}}}
            """);

    JsonNode node = objects.get("Deployment/baton-node").requiredAt(CONTAINER);
    assertThat(arguments(objects, "node")).startsWith("node").contains("--kv-port=8201");
    assertThat(node.required("ports")).hasToString("[{\"name\":\"node\",\"containerPort\":8200}]");
    assertThat(node.findValuesAsString("port")).containsOnly("node");
    assertThat(objects)
        .containsKeys("PodDisruptionBudget/baton-node", "NetworkPolicy/baton-nodes")
        .doesNotContainKeys("Deployment/baton-prefill", "Deployment/baton-decode");
    JsonNode scaler = objects.get("ScaledObject/baton-node");
    assertThat(scaler.findValuesAsString("threshold")).containsExactly("1");
    assertThat(scaler.findValuesAsString("query").getFirst())
        .containsSubsequence("queued_prompt_tokens", "/ 8192 +", "baton_node_blocks", "/ 0.5")
        .doesNotContain("role=\"prefill\"");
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
  void onlyRoutersAreToldTheLimitsAndAPoolOfWorkersMayHaveItsOwn() throws IOException {
    Map<String, JsonNode> objects =
        render(
            """
            limits: {ttftMillis: 1000000, gapMillis: "12.5"}
            pools: {big: {engine: vllm, podSelector: a, limits: {gapMillis: 40}}}
            """);

    assertThat(arguments(objects, "router")).contains("--ttft-limit=1000000", "--gap-limit=12.5");
    assertThat(arguments(objects, "decode")).noneMatch(flag -> flag.contains("-limit"));
    assertThat(variables(objects.get("Deployment/baton-router").requiredAt(CONTAINER)))
        .containsEntry("BATON_POOLS_BIG_GAP_LIMIT", "40")
        .doesNotContainKey("BATON_POOLS_BIG_TTFT_LIMIT");
  }

  @Test
  void alertsAreScopedToTheReleaseAndDashboardsPassUnchanged() throws IOException {
    chart = folder.resolve("chart");
    FileSystemUtils.copyRecursively(Release.CHART, chart);
    String dashboard = "{\"legendFormat\": \"{{node}} <é>\"}\n";
    Files.writeString(
        Files.createDirectories(chart.resolve("files/dashboards")).resolve("x.json"), dashboard);
    Map<String, JsonNode> objects =
        render(
            """
            monitoring: {serviceMonitor: {enabled: true}, alerts: {enabled: true}, dashboards: {enabled: true}}
            tracing: {endpoint: "http://collector:4318"}
            """);

    assertThat(objects.get("PrometheusRule/baton").findValuesAsString("expr"))
        .isNotEmpty()
        .allMatch(rule -> rule.contains("namespace=\"llm\",job=\"baton\""));
    assertThat(
            objects.get("ConfigMap/baton-dashboard-x").requiredAt("/data/baton-x.json").asString())
        .isEqualTo(dashboard);
    assertThat(objects.get("ServiceMonitor/baton").requiredAt("/spec/endpoints/0/port"))
        .isEqualTo(objects.get("Service/baton").requiredAt("/spec/ports/0/name"));
    assertThat(objects.get("Deployment/baton-router").findValuesAsString("value"))
        .contains("http://collector:4318");
  }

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

  @Test
  void aPairOfWorkersSharesOneContainerAndItsGpus() throws IOException {
    Map<String, JsonNode> objects =
        render(
            """
            pools:
              default: {enabled: false}
              big:
                {engine: vllm, image: v, model: org/m, layout: paired, gpusPerWorker: 2,
                 nodes: {flags: {enforce-eager: true, enable-prompt-tokens-details: false}},
                 decode: {flags: {compilation-config: {mode: 3}}}}
            """);

    JsonNode pair = objects.get("Deployment/baton-big-pair").requiredAt(CONTAINER);
    List<String> words = command(pair);
    int decodeStart = 5 + Integer.parseInt(words.get(4));
    assertThat(words.subList(5, decodeStart))
        .containsSequence("vllm", "serve", "org/m")
        .contains("--port=8100", "--tensor-parallel-size=2", "--enforce-eager")
        .anyMatch(word -> word.contains("kv_producer"))
        .noneMatch(word -> word.matches(".*(device-ids|compilation|tokens-details).*"));
    assertThat(words.subList(decodeStart, words.size()))
        .startsWith("env", "VLLM_NIXL_SIDE_CHANNEL_PORT=5700")
        .contains("--port=8200", "--device-ids=2,3", "--compilation-config={\"mode\":3}")
        .anyMatch(word -> word.contains("kv_consumer"));
    assertThat(variables(pair))
        .containsEntry("UCX_CUDA_IPC_ENABLE_GET_ZCOPY", "on")
        .containsEntry("UCX_RNDV_THRESH", "inf");
    assertThat(arguments(objects, "router")).noneMatch(flag -> flag.matches("--(model|pod-sel).*"));
    assertThat(objects).doesNotContainKeys("Deployment/baton-decode", "NetworkPolicy/baton-nodes");
  }

  @Test
  void aRouterIsToldOfDeployedAndOfExistingWorkers() throws IOException {
    Map<String, JsonNode> objects =
        render(
            """
            keda: {prometheusUrl: "http://prometheus"}
            pools:
              default: {decode: {autoscaling: {enabled: true}}}
              glm: {engine: sglang, image: s, model: org/glm, device: rocm, bootstrapPort: 9000}
              old: {engine: vllm, podSelector: "app in (a,b)", apiKey: {existingSecret: theirs}}
            """);

    JsonNode router = objects.get("Deployment/baton-router").requiredAt(CONTAINER);
    JsonNode prefill = objects.get("Deployment/baton-glm-prefill");
    JsonNode labels = prefill.requiredAt("/spec/template/metadata/labels");
    assertThat(variables(router))
        .containsEntry("BATON_POOLS_GLM_KIND", "sglang")
        .containsEntry("BATON_POOLS_GLM_DISAGGREGATE", "always")
        .containsEntry("BATON_POOLS_GLM_SERVED_MODEL_NAME", "org/glm")
        .containsEntry("BATON_POOLS_OLD_POD_SELECTOR", "app in (a,b)")
        .containsEntry("BATON_POOLS_OLD_WORKER_API_KEY", "theirs")
        .doesNotContainKey("BATON_POOLS_OLD_SERVED_MODEL_NAME")
        .hasEntrySatisfying(
            "BATON_POOLS_GLM_POD_SELECTOR",
            selector ->
                assertThat(
                        labels
                            .propertyStream()
                            .map(label -> label.getKey() + "=" + label.getValue().asString()))
                    .contains(selector.split(",", -1)));
    assertThat(command(prefill.requiredAt(CONTAINER)))
        .contains("--disaggregation-mode=prefill", "--disaggregation-bootstrap-port=9000");
    assertThat(variables(prefill.requiredAt(CONTAINER)))
        .containsEntry("UCX_ROCM_IPC_SIGPOOL_MAX_ELEMS", "inf")
        .doesNotContainKeys("BATON_CLUSTER_TOKEN", "BATON_API_KEY");
    assertThat(labels.properties())
        .containsAll(
            objects
                .get("NetworkPolicy/baton-glm-nodes")
                .requiredAt("/spec/podSelector/matchLabels")
                .properties());
    assertThat(objects.keySet())
        .contains("PodDisruptionBudget/baton-glm-decode")
        .noneMatch(name -> name.contains("old"));
    assertThat(objects.get("ScaledObject/baton-decode").findValuesAsString("query").getFirst())
        .contains("pool=~\"default|\"");
  }

  @Test
  void whenOneWorkerOfAPairEndsTheOtherIsAskedToAndAwaited() throws IOException {
    String second = "trap 'echo drained; exit' TERM; touch up; while :; do sleep 0.05; done";
    String first = "until [ -e up ]; do sleep 0.05; done";
    ProcessBuilder pair =
        new ProcessBuilder(
            "bash",
            chart.resolve("files/pair.sh").toString(),
            "3",
            "bash",
            "-c",
            first,
            "bash",
            "-c",
            second);

    assertThat(DeployTools.run(pair.directory(folder.toFile()))).isEqualTo("drained\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          router: {replica: 3}                                         | replica
          pools: {default: {layout: pairs}}                            | /pools/default/layout
          router: {flags: {api-key: in-the-open}}                      | /router/flags/api-key
          pools: {default: {decode: {autoscaling: {enabled: true}}}}   | keda.prometheusUrl
          pools: {default: {layout: paired, disaggregate: never}}      | set layout to separate
          pools: {default: {disaggregate: always, prefill: {replicas: 0}}} | prefill.replicas
          pools: {default: {layout: auto, disaggregate: always, node: {replicas: 1}}} | node.replicas
          pools: {default: {layout: auto, decode: {devices: [0, 1]}}}  | decode.devices: move it to node
          pools: {big: {engine: vllm, podSelector: a, layout: auto}}   | /pools/big/layout
          pools: {default: {nodes: {flags: {gap-limit: 20}}}}          | set limits.gapMillis
          pools: {default: {decode: {nodesPerPod: 2}}}                 | needs layout auto
          pools: {default: {layout: auto, node: {resources: {limits: {amd.com/gpu: 8}}}}} | 1 of its 8 GPUs
          limits: {gapMillis: 20ms}                                    | /limits/gapMillis
          pools: {default: {engine: vllm}}                             | another name
          pools: {default: {enabled: false}}                           | no pool is enabled
          pools: {big-one: {engine: vllm, podSelector: a}}             | big-one
          pools: {big: {podSelector: a}}                               | pools.big needs an engine
          pools: {big: {engine: vllm, model: m}}                       | needs a model and an image
          pools: {default: {model: m}, big: {engine: vllm, model: m}}  | both serve m
          """)
  void aMistakeIsNamed(String values, String message) {
    assertThatThrownBy(() -> render(values)).hasMessageContaining(message);
  }

  /** By kind and name. */
  private Map<String, JsonNode> render(String values) throws IOException {
    Path file = Files.writeString(folder.resolve("values.yaml"), values);
    String yaml =
        DeployTools.run(
            DeployTools.program(
                "helm", folder, "template", "baton", chart.toString(), "-n=llm", "-f=" + file));
    Map<String, JsonNode> objects = new HashMap<>();
    for (Object document : new Yaml().loadAll(yaml)) {
      JsonNode object = Wire.JSON.valueToTree(document);
      objects.put(
          object.path("kind").asString() + "/" + object.at("/metadata/name").asString(), object);
    }
    return objects;
  }

  private static List<String> command(JsonNode container) {
    return container.required("command").valueStream().map(JsonNode::asString).toList();
  }

  /** Each has its value, or else the name of its Secret. */
  private static Map<String, String> variables(JsonNode container) {
    return container
        .required("env")
        .valueStream()
        .collect(
            Collectors.toMap(
                variable -> variable.required("name").asString(),
                variable ->
                    variable
                        .path("value")
                        .asString(variable.at("/valueFrom/secretKeyRef/name").asString())));
  }

  private static Stream<String> arguments(Map<String, JsonNode> objects, String component) {
    JsonNode deployment = objects.get("Deployment/baton-" + component);
    return deployment.requiredAt(CONTAINER + "/args").valueStream().map(JsonNode::asString);
  }
}
