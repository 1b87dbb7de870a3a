package dev.baton.router;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.HandoffTail;
import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.Wire;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class OperatorRoutesTest {
  @RegisterExtension static final Rig rig = Rig.SHARED;

  @Test
  void theClusterViewAndTheMetricsShowFreshNodesAndLinks() {
    rig.decodes.getFirst().links =
        List.of(
            new LinkStatus(
                "p1",
                "d1",
                LinkStatus.State.OPEN,
                "direct",
                "cma",
                2.5,
                4096,
                "mapped: why",
                List.of(new LinkStatus.RejectedPath("mapped", "ucx_setting", "why")),
                3,
                new HandoffTail(0.5, 2, 0.75)));
    JsonNode cluster = rig.get("/admin/cluster").json();

    String node =
        """
        {"id": "p1", "pool": "default", "role": "prefill", "host": "127.0.0.1", "url": "%s", "pid": 77,
         "roleSetBy": "command", "roleReason": "it was started as a prefill node", "roleSince": "1970-01-01T00:00:00Z",
         "device": "cpu", "state": "ready", "problem": null, "stalled": false, "drained": false, "breaker": "closed",
         "model": null, "revision": null, "digest": null, "running": 0, "waiting": 0, "leases": 0,
         "blocks": {"total": 10000, "free": 9997, "cached": 3, "held": 0, "quarantined": 0},
         "promptTokensComputed": 30, "tokensGenerated": 40, "drafts": {"drafted": 50, "accepted": 20},
         "transfer": {"provider": "ucx", "ucxOptions": {"UCX_TLS": "cma,tcp"},
                      "signals": {"size": 8, "inUse": 1, "peak": 5, "waitedSeconds": 0.25}}}
        """
            .formatted(rig.prefill.url());
    String link =
        """
        {"from": "p1", "to": "d1", "state": "open", "path": "direct", "transport": "cma",
         "gbPerSecond": 2.5, "bytes": 4096, "fallbackReason": "mapped: why",
         "rejections": [{"path": "mapped", "cause": "ucx_setting", "reason": "why"}],
         "checksumFailures": 3, "handoffTail": {"lastSeconds": 0.5, "count": 2, "sumSeconds": 0.75}}
        """;
    assertThat(cluster.at("/nodes/0")).isEqualTo(JsonMapper.shared().readTree(node));
    assertThat(cluster.at("/links/0")).isEqualTo(JsonMapper.shared().readTree(link));
    assertThat(rig.metric("baton_link_bytes_total{")).isEqualTo(4096);
    assertThat(rig.metric("baton_link_bytes_per_second{")).isEqualTo(2.5e9 + 1e9);
    assertThat(rig.metric("baton_link_rejection{cause=\"ucx_setting\"")).isEqualTo(1);
    assertThat(rig.metric("baton_link_checksum_failures_total{")).isEqualTo(3);
    assertThat(rig.metric("baton_link_handoff_tail_seconds_sum{")).isEqualTo(0.75);
    assertThat(rig.metric("baton_node_signals_peak{node=\"p1\"")).isEqualTo(5);
    assertThat(rig.metric("baton_node_draft_tokens_total{node=\"d1\"")).isEqualTo(50);
    assertThat(rig.metric("baton_node_accepted_draft_tokens_total{node=\"d1\"")).isEqualTo(20);
    assertThat(rig.metric("baton_node_kernel_fallback{node=\"p1\"")).isZero();
    assertThat(rig.metric("baton_node_ucx_option{name=\"UCX_TLS\",node=\"p1\"")).isEqualTo(1);
    assertThat(rig.metric("baton_node_blocks{node=\"d1\"")).isEqualTo(10_000);
    assertThat(rig.get("/health").status()).isEqualTo(200);
  }

  @Test
  void aRoleThatCannotBeSetSaysWhy() {
    String route = "/admin/nodes/d1/role";
    assertThat(rig.post(route, "").error(400, "role")).contains("{\"role\": \"prefill\"}");
    assertThat(rig.post(route, "{'role':'both'}").error(400, "role"))
        .contains("prefill, decode, or auto");
    rig.post(route, "{'role':1}").error(400, "role");
    rig.post(route, "prefill").error(400, null);
    rig.post("/admin/nodes/d9/role", "{'role':'auto'}").error(404, null);
    assertThat(rig.post(route, "{'role':'Prefill'}").error(409, null)).contains("it is pinned");

    rig.decodes.getFirst().close();
    assertThat(rig.post(route, "{'role':'auto'}").error(409, null)).contains("The node is down");
  }

  @Test
  void aBootsSeriesEndWithItSoThatRestartsAddNone() {
    long series = batonsSeries(rig.get("/metrics").http().body());

    rig.decodes.getFirst().reset("-again");
    await().until(() -> !rig.node("d1-again").isMissingNode());

    String metrics = rig.get("/metrics").http().body();
    assertThat(metrics).contains("\"d1-again\"").doesNotContain("\"d1\"");
    assertThat(batonsSeries(metrics)).isEqualTo(series);
  }

  private static long batonsSeries(String metrics) {
    return metrics.lines().filter(line -> line.startsWith("baton_")).count();
  }

  @Test
  void aPrefillNodeThatHasRestartedIsIntroducedToEveryDecodeNode() {
    rig.prefill.id = "p1-again";

    await()
        .untilAsserted(() ->
            assertThat(rig.get("/admin/cluster").json().get("links").findValuesAsString("from"))
                .containsExactly("p1-again", "p1-again"));
  }

  @Test
  void mismatchedNodesAreNotUsedAndTheFieldIsNamed() {
    String tokenizer = rig.folder.tokenizerDigest();
    rig.decodes.get(0).fingerprint =
        new Fingerprint(Wire.VERSION, "weights", "x", "rope", "bf16", 64);
    rig.decodes.get(1).fingerprint =
        new Fingerprint(Wire.VERSION, "weights", tokenizer, "rope", "bf16", 16);
    JsonNode cluster = rig.get("/admin/cluster").json();

    assertThat(cluster.at("/nodes/1/state").stringValue()).isEqualTo("down");
    assertThat(cluster.at("/nodes/1/problem").stringValue()).contains("tokenizer");
    assertThat(cluster.at("/refusedPairs/0/differences/0").stringValue()).contains("block size");
    assertThat(rig.complete("").error(503, null)).contains("block size");
    assertThat(rig.get("/health").error(503, null)).contains("block size");
  }

  @Test
  void theModelIsListedWithTheNodesContextLimit() {
    JsonNode card = rig.get("/v1/models").json().at("/data/0");
    assertThat(card.get("id").stringValue()).isEqualTo("test/tiny");
    assertThat(card.get("max_model_len").intValue()).isEqualTo(FakeNode.CONTEXT_LIMIT);
    assertThat(rig.get("/v1/models/test/tiny").json()).isEqualTo(card);
    assertThat(rig.get("/v1/models/test%2Ftiny").json()).isEqualTo(card);
    rig.get("/v1/models/other").error(404, "model");
  }
}
