package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** How many Pods the rendered queries ask for. Figures of requests are each of two routers'. */
@Tag("slow")
class ChartScalingTest {
  private static Map<String, JsonNode> objects;

  @TempDir Path folder;
  private final Readings readings = new Readings();

  @BeforeAll
  static void render() throws IOException {
    objects =
        Chart.render(
            """
            keda: {prometheusUrl: "http://prometheus"}
            router: {autoscaling: &on {enabled: true}}
            pools:
              default: {nodes: {autoscaling: *on}}
              two: {engine: baton, model: a, layout: paired, nodes: {autoscaling: *on}}
              any-role: {engine: baton, model: b, layout: auto, node: {nodesPerPod: 2, autoscaling: *on}}
              vllm:
                {engine: vllm, image: v, model: c, disaggregate: never,
                 nodes: {autoscaling: *on, flags: {max-num-seqs: 10}, resources: {limits: {nvidia.com/gpu: 1}}}}
            """);
  }

  @ParameterizedTest
  @CsvSource({
    "default, prefill, 1",
    "default, decode, 1",
    "default, router, 1",
    "two, two-pair, 1",
    "any-role, any-role-node, 0",
    "vllm, vllm-decode, 0"
  })
  void noTrafficAsksForNoPodAndNoDataForNothing(String pool, String name, int prefills)
      throws IOException {
    readings.of("other-release", pool).nodes(2, "decode", 32, 9, 99).missing("both");
    readings.gauge("requests_queued", "", 99).gauge("requests_in_flight", "", 999);
    readings.assertPods(scaler(name), Map.of(), null, folder);

    readings.of("baton", "other-pool").nodes(2, "decode", 32, 9, 99).requests(429, 9);
    readings.gauge("requests_queued", "", 99).missing("both");
    readings.of("baton", pool).nodes(prefills, "prefill", 0, 0, 0).nodes(2, "decode", 0, 0, 0);
    assertPods(name, Map.of());
    assertThat(objects.get("Deployment/baton-" + name).required("spec").has("replicas")).isFalse();
  }

  @Test
  void nodesCountOnceAndEachRoutersQueueAddsToThem() throws IOException {
    readings.of("baton", "default").nodes(2, "decode", 32, 0, 12).gauge("requests_queued", "", 84);

    assertPods("decode", Map.of("batch-use", 10, "kv-use", 1));
  }

  @Test
  void afterRefusalsAShortBurstCountsInFull() throws IOException {
    readings.of("baton", "two").nodes(2, "prefill", 0, 0, 0).nodes(2, "decode", 0, 0, 0);
    readings.put("requests_queued", "", "0+0x17 84 0 0");
    assertPods("two-pair", Map.of("batch-use", 2));

    readings.put("requests_total", "status='429'", "0+0x17 20 20 20");
    assertPods("two-pair", Map.of("batch-use", 2, "refusals", 7));
  }

  @Test
  void withNoQueueRefusedRequestsCountForTheTimeThatTheyWouldTake() throws IOException {
    readings.of("baton", "default").nodes(2, "decode", 32, 0, 0).inPhase("decode", 32);
    readings.requests(200, 10).requests(429, 20);

    assertPods("decode", Map.of("batch-use", 3, "refusals", 8));
  }

  @Test
  void promptsThatWaitAskForPrefillPodsAndNotForThePlacesThatTheyHold() throws IOException {
    readings.of("baton", "default").nodes(1, "prefill", 4, 240, 9).nodes(8, "decode", 32, 0, 90);
    readings.missing("ttft").inPhase("node_queue", 120);

    assertPods("prefill", Map.of("queued-tokens", 30, "limits", 2));
    assertPods("decode", Map.of("batch-use", 1, "kv-use", 1));
  }

  @Test
  void aLateFirstTokenAsksForNothingWhilePrefillNodesAreFree() throws IOException {
    readings.of("baton", "default").nodes(4, "prefill", 0, 0, 0).nodes(2, "decode", 20, 0, 9);
    readings.missing("ttft").inPhase("prefill", 0.5).inPhase("router_queue", 50);

    assertPods("prefill", Map.of());
  }

  @ParameterizedTest
  @CsvSource({"6, 0.03, 6", "6, 0.011, 0", "1, 0.03, 0"})
  void longGapsAskForNodesOnlyIfSmallerBatchesCanKeepTheLimit(int batch, double limit, int pods)
      throws IOException {
    readings.of("baton", "default").nodes(4, "decode", batch, 0, 0).missing("gap");
    readings.gauge("gap_limit_seconds", "", limit);

    assertPods("decode", Map.of("batch-use", 1, "limits", pods));
  }

  @Test
  void theNeedsOfBothRolesAddUpWhereNodesChangeRoles() throws IOException {
    readings.of("baton", "any-role").nodes(2, "prefill", 1, 0, 0).nodes(4, "decode", 32, 0, 30);

    assertPods("any-role-node", Map.of("batch-use", 4, "kv-use", 2, "refusals", 1));
  }

  @Test
  void aWorkerHasThePlacesThatItsFlagGives() throws IOException {
    readings.of("baton", "vllm").nodes(2, "decode", 10, 5, 0).missing("total");

    assertPods("vllm-decode", Map.of("batch-use", 4, "limits", 3));
  }

  @Test
  void routersScaleOnWhatTheyRelayAndNotOnTheirQueues() throws IOException {
    readings.of("baton", "default").rate("generated_tokens_total", "", 35_000);
    readings.gauge("requests_in_flight", "", 2400).gauge("requests_queued", "", 1000);

    assertPods("router", Map.of("requests", 3, "tokens", 4));
  }

  /** The triggers that are not named must ask for none. */
  private void assertPods(String name, Map<String, Integer> triggers) throws IOException {
    readings.assertPods(scaler(name), triggers, 0, folder);
  }

  private static Scaler scaler(String name) {
    return new Scaler(objects.get("ScaledObject/baton-" + name));
  }
}
