package dev.baton.it;

import static dev.baton.it.Chart.CONTAINER;
import static dev.baton.it.Chart.arguments;
import static dev.baton.it.Chart.command;
import static dev.baton.it.Chart.render;
import static dev.baton.it.Chart.variables;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Pools of vLLM's and SGLang's workers. */
@Tag("slow")
class ChartWorkersTest {
  @Test
  void aPairOfWorkersSharesOneContainerAndItsGpus() throws IOException {
    Map<String, JsonNode> objects =
        render(
            """
            pools:
              default: {enabled: false}
              big:
                {engine: vllm, image: v, model: org/m, layout: paired, gpusPerWorker: 2,
                 servedModelName: [a, b], pair: {resources: {limits: {nvidia.com/gpu: 4}}},
                 nodes: {flags: {enforce-eager: true, enable-prompt-tokens-details: false}},
                 decode: {flags: {compilation-config: {mode: 3}}}}
            """);

    JsonNode pair = objects.get("Deployment/baton-big-pair").requiredAt(CONTAINER);
    List<String> words = command(pair);
    int decodeStart = 5 + Integer.parseInt(words.get(4));
    assertThat(words.subList(5, decodeStart))
        .containsSequence("vllm", "serve", "org/m")
        .containsSequence("--served-model-name", "a", "b")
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
  void workersOnTheCpuNeedNoGpuAndAreToldOfNone() throws IOException {
    Map<String, JsonNode> objects =
        render("pools: {small: {engine: vllm, image: v, model: m, layout: paired, device: cpu}}");

    JsonNode pair = objects.get("Deployment/baton-small-pair").requiredAt(CONTAINER);
    assertThat(command(pair)).noneMatch(word -> word.startsWith("--device-ids"));
    assertThat(variables(pair).keySet()).noneMatch(name -> name.matches("UCX_(CUDA|ROCM).*"));
  }

  @Test
  void aRouterIsToldOfDeployedAndOfExistingWorkers() throws IOException {
    Map<String, JsonNode> objects =
        render(
            """
            router: {extraEnv: [{name: BATON_POOLS_GLM_MAX_NUM_SEQS, value: "7"}]}
            pools:
              glm: {engine: sglang, image: s, model: org/glm, device: rocm, bootstrapPort: 9000,
                    nodes: {resources: {limits: {amd.com/gpu: 1}}}}
              old-one: {engine: vllm, podSelector: "app in (a,b)", apiKey: {existingSecret: theirs}}
            """);

    JsonNode router = objects.get("Deployment/baton-router").requiredAt(CONTAINER);
    JsonNode prefill = objects.get("Deployment/baton-glm-prefill");
    JsonNode labels = prefill.requiredAt("/spec/template/metadata/labels");
    assertThat(arguments(objects, "router"))
        .contains(
            "--pools=glm.kind=sglang",
            "--pools=glm.disaggregate=always",
            "--pools=glm.served-model-name=org/glm",
            "--pools=old-one.pod-selector=app in (a,b)")
        .noneMatch(flag -> flag.matches("--pools=(old-one.served-model-name|glm.max-num-seqs).*"))
        .filteredOn(flag -> flag.startsWith("--pools=glm.pod-selector="))
        .singleElement()
        .satisfies(flag ->
            assertThat(
                    labels
                        .propertyStream()
                        .map(label -> label.getKey() + "=" + label.getValue().asString()))
                .contains(flag.split("=", 3)[2].split(",", -1)));
    assertThat(variables(router)).containsEntry("BATON_POOLS_OLD_ONE_WORKER_API_KEY", "theirs");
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
  }

  @Test
  void whenOneWorkerOfAPairEndsTheOtherIsAskedToAndAwaited(@TempDir Path folder)
      throws IOException {
    String second = "trap 'echo drained; exit' TERM; touch up; while :; do sleep 0.05; done";
    String first = "until [ -e up ]; do sleep 0.05; done";
    ProcessBuilder pair =
        new ProcessBuilder(
            "bash",
            Release.CHART.resolve("files/pair.sh").toString(),
            "3",
            "bash",
            "-c",
            first,
            "bash",
            "-c",
            second);

    assertThat(DeployTools.run(pair.directory(folder.toFile()))).isEqualTo("drained\n");
  }
}
