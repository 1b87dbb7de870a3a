package dev.baton.router;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Fingerprint;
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
        List.of(new LinkStatus("p1", "d1", "direct", "cma", 2.5, 4096, null));
    JsonNode cluster = rig.get("/admin/cluster").json();

    String node =
        """
        {"id": "p1", "role": "prefill", "host": "127.0.0.1", "url": "%s", "pid": 77,
         "device": "cpu", "state": "ready", "problem": null, "running": 1, "waiting": 2,
         "blocks": {"total": 10, "free": 6, "cached": 3, "held": 1, "quarantined": 0},
         "promptTokensComputed": 30, "tokensGenerated": 40}
        """
            .formatted(rig.prefill.url());
    String links =
        """
        [{"from": "p1", "to": "d1", "path": "direct", "transport": "cma",
          "gbPerSecond": 2.5, "bytes": 4096, "fallbackReason": null}]
        """;
    assertThat(cluster.at("/nodes/0")).isEqualTo(JsonMapper.shared().readTree(node));
    assertThat(cluster.get("links")).isEqualTo(JsonMapper.shared().readTree(links));
    assertThat(rig.metric("baton_link_bytes{")).isEqualTo(4096);
    assertThat(rig.metric("baton_link_bytes_per_second{")).isEqualTo(2.5e9);
    assertThat(rig.metric("baton_node_blocks{node=\"d1\"")).isEqualTo(10);
    assertThat(rig.get("/health").status()).isEqualTo(200);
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
