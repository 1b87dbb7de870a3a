package dev.baton.it;

import static dev.baton.it.Completion.prompt;
import static dev.baton.it.Completion.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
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
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Two nodes of each kind, with no native library between them. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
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
          "BATON_NODE_URL",
          "ftp://127.0.0.1",
          "BATON_ROUTER_URL",
          "ftp://127.0.0.1");

  @AutoClose private static Cluster cluster;

  @BeforeAll
  static void start() throws IOException {
    cluster =
        Cluster.up(
            FOR_ANOTHER_ROUTER,
            "--model=" + Installation.TINY_MODEL,
            "--prefill=2",
            "--decode=2",
            "--disaggregate=always",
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

  /** Placement follows measured rates, which a busy host distorts, so cordons choose each pair. */
  @Test
  void everyNodeTakesPartAndEveryPairGivesTheSameAnswer() {
    List<Completion> answers = new ArrayList<>();
    for (String prefill : ids("prefill")) {
      for (String decode : ids("decode")) {
        answers.add(completeWithout(List.of(prefill, decode)));
      }
    }

    assertThat(answers.stream().map(Completion::content).distinct()).hasSize(1);
    assertThat(answers)
        .extracting(answer -> List.of(answer.servedBy("prefill"), answer.servedBy("decode")))
        .doesNotHaveDuplicates()
        .allSatisfy(pair -> assertThat(pair).doesNotContain(""));
    assertThat(cluster.links())
        .isNotEmpty()
        .allSatisfy(link -> {
          assertThat(link.required("path").asString()).isEqualTo("staged");
          assertThat(link.required("transport").asString()).isEqualTo("socket");
        });
    cluster.awaitClean();
  }

  /** It has a salt of its own, or the decode node's cache would spare it the link. */
  private static Completion completeWithout(List<String> ids) {
    Map<String, Object> request = request(prompt(1, 600), 40);
    request.put("cache_salt", ids.toString());
    ids.forEach(id -> cluster.post("/admin/nodes/" + id + "/cordon", "").join());
    try {
      return cluster.complete(request).join();
    } finally {
      ids.forEach(id -> cluster.post("/admin/nodes/" + id + "/uncordon", "").join());
    }
  }

  private static List<String> ids(String role) {
    return cluster.nodes(role).stream().map(node -> node.required("id").asString()).toList();
  }

  @Test
  void aShortRequestIsServedWhileAnotherWantsEveryPlace() {
    Map<String, Object> small = request(prompt(3, 10), 4);
    List<JsonNode> alone = cluster.complete(small).join().content();
    Map<String, Object> greedy = request(prompt(4, 10), 2000);
    greedy.put("n", 128);
    greedy.remove("logprobs");
    CompletableFuture<?> large = cluster.post("/v1/completions", greedy);
    try {
      await().atMost(Cluster.PATIENCE).until(() -> cluster.total("decode", "running") == 64);

      assertThat(cluster.complete(small).join().content()).isEqualTo(alone);
      assertThat(cluster.metric("baton_requests_queued")).as("its other choices").isPositive();
    } finally {
      large.cancel(true);
    }
    cluster.awaitClean();
  }

  @Test
  void eachTurnHitsTheCacheForAllWholeBlocksOfTheLastPrompt() {
    int[] history = prompt(5, 600);
    int computed = 0;
    for (int turn = 0; turn < 4; turn++) {
      Completion answer = cluster.complete(request(history, 70)).join();
      assertThat(answer.cachedTokens()).as("turn %d", turn).isEqualTo(computed / 16 * 16);

      computed = history.length;
      IntStream said = answer.tokens().stream().mapToInt(Integer::intValue);
      history =
          IntStream.concat(
                  IntStream.concat(IntStream.of(history), said), IntStream.of(prompt(turn, 30)))
              .toArray();
    }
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
