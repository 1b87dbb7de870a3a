package dev.baton.it;

import static dev.baton.it.Completion.prompt;
import static dev.baton.it.Completion.request;
import static dev.baton.it.Installation.TINY_MODEL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.Wire;
import dev.baton.protocol.lease.LeaseRoutes;
import dev.baton.protocol.lease.LenderCard;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** One prefill node, and decode nodes from which real UCX's paths or the right model are taken. */
@Tag("slow")
class NegotiationTest {
  private static final Map<String, String> NO_SHM = Map.of("UCX_TLS", "cma,tcp");
  private static final Map<String, String> NO_CMA =
      Map.of("UCX_TLS", "cma,tcp", "UCX_RNDV_THRESH", "auto");

  @AutoClose private static NodeProcess prefill;
  @AutoClose private static NodeProcess withoutShm;
  @AutoClose private static NodeProcess withoutCma;
  @AutoClose private static NodeProcess demanding;
  @AutoClose private static NodeProcess stranger;
  @AutoClose private static Cluster cluster;

  @BeforeAll
  static void start(@TempDir Path same, @TempDir Path altered) throws IOException {
    Installation.assumeUcx();
    copyModel(same);
    copyModel(altered);
    Path config = altered.resolve("config.json");
    Files.writeString(config, Files.readString(config).replace("500000.0", "10000.0"));
    byte[] weights = Files.readAllBytes(altered.resolve("model.safetensors"));
    weights[weights.length / 2] ^= 1;
    Files.write(altered.resolve("model.safetensors"), weights);

    prefill = new NodeProcess("prefill", Map.of(), "--model=" + same);
    withoutShm = new NodeProcess("decode", NO_SHM, "--transfer-signals=8");
    withoutCma = new NodeProcess("decode", NO_CMA);
    demanding = new NodeProcess("decode", NO_CMA, "--require-path=direct");
    stranger = new NodeProcess("decode", Map.of(), "--model=" + altered, "--block-size=32");
    cluster = routerOver(prefill, withoutShm, withoutCma, demanding, stranger);
    await()
        .atMost(Cluster.PATIENCE)
        .until(() ->
            cluster.links().stream()
                    .filter(link -> !link.required("state").asString().equals("negotiating"))
                    .count()
                == 3);
  }

  @Test
  void nodesThatFellBackGiveTheRightTextAndNoOthersAreUsed() {
    assertServesAlone(withoutShm, withoutCma, 700);
    assertServesAlone(withoutCma, withoutShm, 800);
  }

  /** The rival is cordoned meanwhile, since the router would prefer the faster link. */
  private static void assertServesAlone(NodeProcess node, NodeProcess rival, long seed) {
    String route = "/admin/nodes/" + rival.status().id();
    assertThat(cluster.post(route + "/cordon", "").join().statusCode()).isEqualTo(200);
    for (int i = 0; i < 2; i++) {
      Map<String, Object> request = request(prompt(seed + i, 300), 8);
      Completion answer = cluster.complete(request).join();
      assertThat(answer.content()).isEqualTo(Reference.of(request).content());
      assertThat(answer.servedBy("prefill")).isNotEmpty();
      assertThat(answer.servedBy("decode")).isEqualTo(node.status().id());
    }
    assertThat(cluster.post(route + "/uncordon", "").join().statusCode()).isEqualTo(200);
  }

  @Test
  void withoutSharedMemoryTheLinkIsDirectAndSaysWhy() {
    assertThat(linkTo(withoutShm).required("path").asString()).isEqualTo("direct");
    assertThat(linkTo(withoutShm).required("transport").asString()).isEqualTo("cma");
    assertNamed(withoutShm, "mapped", "ucx_setting", "UCX_TLS here leaves out shm");

    JsonNode transfer = cluster.node(withoutShm.status().id()).required("transfer");
    assertThat(transfer.requiredAt("/ucxOptions/UCX_TLS").asString()).isEqualTo("cma,tcp");
    assertThat(transfer.requiredAt("/signals/size").asInt()).isEqualTo(8);
  }

  @Test
  void whenUcxWouldEmulateTheLinkIsStagedAndSaysWhy() {
    assertThat(linkTo(withoutCma).required("path").asString()).isEqualTo("staged");
    assertNamed(withoutCma, "direct", "peer_error_handling", "UCX_RNDV_THRESH");
  }

  @Test
  void aLinkBelowTheRequiredPathIsNotUsedAndSaysWhy() throws Exception {
    assertThat(linkTo(demanding).required("state").asString()).isEqualTo("failed");
    assertThat(linkTo(demanding).required("path").isNull()).isTrue();
    assertNamed(demanding, "direct", "peer_error_handling", "UCX_RNDV_THRESH");

    try (Cluster alone = routerOver(prefill, demanding)) {
      HttpResponse<String> refusal = alone.post("/v1/completions", request(prompt(1, 9), 2)).join();
      assertThat(refusal.statusCode()).isEqualTo(503);
      assertThat(refusal.body()).contains("UCX_RNDV_THRESH");
    }
  }

  @Test
  void aNodeWithAnotherModelIsRefusedBeforeAnyTrafficAndTheFieldsAreNamed() {
    JsonNode refused = Wire.JSON.readTree(cluster.get("/admin/cluster").body()).get("refusedPairs");

    assertThat(refused).hasSize(1);
    assertThat(refused.toString())
        .contains(stranger.status().id(), "weights", "RoPE", "block size");
    assertThat(stranger.status().links()).isEmpty();
  }

  @Test
  void bothKindsOfNodeHandOutTheirCard() {
    for (NodeProcess node : List.of(prefill, withoutShm)) {
      LenderCard card = node.get(LeaseRoutes.CARD, LenderCard.class);
      assertThat(card.id()).isEqualTo(node.status().id());
      assertThat(card.transfer()).isNotBlank();
    }
  }

  /** In the node's log, in the router's view and in the metrics. */
  private static void assertNamed(NodeProcess node, String path, String cause, String words) {
    JsonNode link = linkTo(node);
    assertThat(node.output().lines())
        .anyMatch(line -> line.contains("WARN") && line.contains(words));
    assertThat(link.required("fallbackReason").asString()).contains(words);
    assertThat(link.required("rejections").findValuesAsString("cause")).contains(cause);
    String sample =
        "baton_link_rejection{cause=\"%s\",from=\"%s\",path=\"%s\",to=\"%s\"}"
            .formatted(cause, prefill.status().id(), path, node.status().id());
    assertThat(cluster.metric(sample)).isEqualTo(1);
  }

  private static JsonNode linkTo(NodeProcess node) {
    String id = node.status().id();
    return cluster.links().stream()
        .filter(link -> link.required("to").asString().equals(id))
        .findAny()
        .orElseThrow();
  }

  private static Cluster routerOver(NodeProcess... nodes) throws IOException {
    return Cluster.routerOver(List.of(nodes), "--model=" + TINY_MODEL, "--disaggregate=always");
  }

  private static void copyModel(Path target) throws IOException {
    try (var files = Files.newDirectoryStream(Path.of(TINY_MODEL))) {
      for (Path file : files) {
        Files.copy(file, target.resolve(file.getFileName()));
      }
    }
  }
}
