package dev.baton.it;

import static dev.baton.it.Completion.prompt;
import static dev.baton.it.Completion.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Two nodes of each kind, with no native library between them. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SeveralNodesTest {
  /** `up` has no flags for these, and could not start if it heeded them. */
  private static final Map<String, String> FOR_ANOTHER_ROUTER =
      Map.of(
          "BATON_POOL",
          "vllm",
          "BATON_POOLS_OTHER_KIND",
          "vllm",
          "BATON_BOOTSTRAP_PORT",
          "-1",
          "BATON_POD_SELECTOR",
          "app=other",
          "BATON_SSL_CERTFILE",
          "absent.pem",
          "BATON_SSL_KEYFILE",
          "absent.pem");

  @AutoClose private static Cluster cluster;

  @BeforeAll
  static void start() throws IOException {
    cluster =
        Cluster.up(
            FOR_ANOTHER_ROUTER,
            "--model=" + Installation.TINY_MODEL,
            "--prefill=2",
            "--decode=2",
            "--provider=socket",
            "--block-size=16");
  }

  @BeforeEach
  void everyPairIsLinked() {
    await()
        .atMost(Cluster.PATIENCE)
        .until(() ->
            cluster.links().stream()
                    .filter(link -> link.required("state").asString().equals("open"))
                    .count()
                == 4);
  }

  /** Each request has a salt of its own, or they would all follow the first one's cache. */
  @Test
  void everyNodeTakesPartAndEveryPairGivesTheSameAnswer() {
    List<Completion> answers =
        IntStream.range(0, 16)
            .mapToObj(i -> {
              Map<String, Object> request = request(prompt(1, 600), 40);
              request.put("cache_salt", "salt-" + i);
              return cluster.complete(request);
            })
            .toList()
            .stream()
            .map(CompletableFuture::join)
            .toList();

    assertThat(answers.stream().map(Completion::content).distinct()).hasSize(1);
    for (String role : List.of("prefill", "decode")) {
      assertThat(answers.stream().map(answer -> answer.servedBy(role)).distinct()).hasSize(2);
    }
    assertThat(cluster.links())
        .isNotEmpty()
        .allSatisfy(link -> {
          assertThat(link.required("path").asString()).isEqualTo("staged");
          assertThat(link.required("transport").asString()).isEqualTo("socket");
        });
    cluster.awaitClean();
  }

  @Test
  void aShortPromptStaysOnItsDecodeNode() {
    Completion answer = cluster.complete(request(prompt(2, 10), 2)).join();

    assertThat(answer.servedBy("decode")).isNotEmpty();
    assertThat(answer.servedBy("prefill")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"prefill", "decode"})
  void aKilledNodeFailsNoRequestAndIsStartedAgain(String role) {

    String id;
    try (Load load = new Load(cluster, 8)) {
      JsonNode victim =
          await()
              .pollInterval(Duration.ofMillis(5))
              .atMost(Cluster.PATIENCE)
              .until(
                  () ->
                      cluster.nodes(role).stream()
                          .filter(node -> node.required("running").asInt() > 0)
                          .findAny(),
                  Optional::isPresent)
              .orElseThrow();
      id = victim.required("id").asString();

      ProcessHandle.of(victim.required("pid").asLong()).orElseThrow().destroyForcibly();

      load.assertAllRight();
    }
    await()
        .atMost(Cluster.PATIENCE)
        .until(() -> cluster.nodes().stream().noneMatch(n -> n.path("id").asString().equals(id)));
    cluster.awaitClean();
  }

  @Test
  void aDrainedNodeIsReplaced() {
    String id = cluster.nodes("decode").getFirst().required("id").asString();

    assertThat(cluster.post("/admin/nodes/" + id + "/drain", "").join().body())
        .contains("draining");

    await()
        .atMost(Cluster.PATIENCE)
        .until(() -> cluster.nodes().stream().noneMatch(n -> n.path("id").asString().equals(id)));
    cluster.awaitClean();
    assertThat(cluster.output())
        .contains("has stopped; restarting it")
        .doesNotContain("rehearsal#0 failed");
  }

  @Test
  @Order(Integer.MAX_VALUE)
  @EnabledOnOs(OS.LINUX)
  void killingTheSupervisorLeavesNoProcess() {
    List<ProcessHandle> children = cluster.supervisor.descendants().toList();
    assertThat(children).hasSize(5);

    cluster.supervisor.destroyForcibly();

    // An orphan that nobody has reaped yet is still listed, but has no program.
    await()
        .atMost(Cluster.PATIENCE)
        .until(() -> children.stream().allMatch(child -> child.info().command().isEmpty()));
  }
}
