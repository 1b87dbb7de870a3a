package dev.baton.it;

import static dev.baton.it.Completion.prompt;
import static dev.baton.it.Completion.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.bench.soak.Case;
import dev.baton.bench.soak.Reception;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Wire;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import tools.jackson.databind.JsonNode;

/** Two routers that hand every prompt off, over three nodes that no command has pinned. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class RoleChangeTest {
  private static final int STREAMS = 4;
  private static final int PROMPT = 60;
  private static final int ANSWER = 500;

  private static final List<NodeProcess> nodes = new ArrayList<>();
  private static final List<Cluster> routers = new ArrayList<>();
  private static Instant started = Instant.MAX;

  @BeforeAll
  static void start() throws IOException {
    started = Instant.now();
    // Without the second compiler a node is so slow that no long answer ends before it has moved.
    nodes.add(new NodeProcess("node", Map.of("BATON_JAVA_OPTS", "-XX:TieredStopAtLevel=1")));
    for (int i = 0; i < 2; i++) {
      nodes.add(new NodeProcess("node", Map.of()));
    }
    for (int i = 0; i < 2; i++) {
      routers.add(
          Cluster.router(
              nodes,
              node -> node.url,
              "--model=" + Installation.TINY_MODEL,
              "--disaggregate=always"));
    }
    nodes.forEach(NodeProcess::status);
    for (Cluster router : routers) {
      await()
          .atMost(Cluster.PATIENCE)
          .ignoreExceptions()
          .until(() -> router.links().stream().filter(RoleChangeTest::isOpen).count() == 6);
    }
  }

  @AfterAll
  static void stop() {
    routers.forEach(router -> router.supervisor.destroyForcibly());
    nodes.forEach(NodeProcess::close);
  }

  @Test
  @Order(1)
  void theRoutersBetweenThemTurnOneNodeToPrefillAndBothSayWhy() {
    for (Cluster router : routers) {
      await().atMost(Cluster.PATIENCE).until(() -> !router.nodes("prefill").isEmpty());
      assertThat(router.nodes("prefill"))
          .singleElement()
          .satisfies(node -> {
            assertThat(node.required("roleSetBy").asString()).isEqualTo("cluster");
            assertThat(node.required("roleReason").asString()).contains("--disaggregate always");
            assertThat(Instant.parse(node.required("roleSince").asString())).isAfter(started);
          });
    }
  }

  @Test
  @Order(2)
  void twoNodesSwapRolesUnderStreamsAndNoTokenChangesOrIsMadeTwice() {
    NodeProcess slow = nodes.get(0);
    NodeProcess other = nodes.get(1);
    List<Case> cases =
        IntStream.range(0, STREAMS)
            .mapToObj(i -> Reference.streamed(request(prompt(900 + i, PROMPT), ANSWER)))
            .toList();
    List<String> boots = nodes.stream().map(node -> node.status().id()).toList();
    layOut("decode", "prefill", "prefill");
    List<Reception> streams =
        IntStream.range(0, STREAMS)
            .mapToObj(i -> routers.get(i % 2).stream(cases.get(i).request()))
            .toList();
    await()
        .pollInterval(Duration.ofMillis(5))
        .atMost(Cluster.PATIENCE)
        .until(() -> streams.stream().allMatch(stream -> stream.events() > 1));

    set(routers.get(0), other, "decode");
    set(routers.get(1), slow, "prefill");

    IntStream.range(0, STREAMS).forEach(i -> Reference.assertSame(streams.get(i), cases.get(i)));
    List<NodeStatus> after = nodes.stream().map(NodeProcess::status).toList();
    assertThat(after).extracting(NodeStatus::id).isEqualTo(boots);
    assertThat(after)
        .extracting(NodeStatus::pid)
        .isEqualTo(nodes.stream().map(NodeProcess::pid).toList());
    assertThat(after.stream().mapToLong(NodeStatus::promptTokensComputed).sum())
        .isEqualTo(STREAMS * PROMPT);
    assertThat(after.stream().mapToLong(NodeStatus::tokensGenerated).sum())
        .isEqualTo(STREAMS * ANSWER);
    for (Cluster router : routers) {
      router.awaitClean();
      assertThat(router.metric("baton_moves_total")).isEqualTo(STREAMS / 2.0);
      assertThat(router.metric("baton_retries_total")).isZero();
      JsonNode latest =
          Wire.JSON.readTree(router.get("/admin/cluster").body()).at("/roleChanges/0");
      assertThat(List.of("node", "from", "to", "setBy"))
          .map(field -> latest.required(field).asString())
          .containsExactly(boots.getFirst(), "decode", "prefill", "operator");
      assertThat(router.output()).contains(boots.getFirst() + " turns from decode to prefill");
    }
  }

  @Test
  @Order(3)
  void eachThenServesInItsNewRoleThroughBothRouters() {
    layOut("prefill", "decode", "decode");
    for (Cluster router : routers) {
      Map<String, Object> request = request(prompt(router.url.getPort(), 8), 4);
      Completion answer = router.complete(request).join();

      assertThat(answer.servedBy("prefill")).isEqualTo(nodes.getFirst().status().id());
      assertThat(answer.content()).isEqualTo(Reference.of(request).content());
    }
  }

  @Test
  @Order(4)
  void theLastNodeOfARoleKeepsItAndANodeCanBeGivenBack() {
    Cluster router = routers.getFirst();
    HttpResponse<String> refusal = order(router, nodes.getFirst(), "decode");
    assertThat(refusal.statusCode()).isEqualTo(409);
    assertThat(refusal.body()).contains("needs a prefill node");

    assertThat(set(router, nodes.getFirst(), "auto").required("roleSetBy").asString())
        .isEqualTo("cluster");
  }

  /** An order is refused while its node is the last of its role, so it may take a second round. */
  private static void layOut(String... roles) {
    Cluster router = routers.getFirst();
    await()
        .atMost(Cluster.PATIENCE)
        .until(() ->
            IntStream.range(0, roles.length)
                    .filter(i -> order(router, nodes.get(i), roles[i]).statusCode() == 200)
                    .count()
                == roles.length);
    routers.forEach(Cluster::awaitClean);
  }

  private static JsonNode set(Cluster router, NodeProcess node, String role) {
    HttpResponse<String> response = order(router, node, role);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return Wire.JSON.readTree(response.body());
  }

  private static HttpResponse<String> order(Cluster router, NodeProcess node, String role) {
    return router
        .post("/admin/nodes/%s/role".formatted(node.status().id()), Map.of("role", role))
        .join();
  }

  private static boolean isOpen(JsonNode link) {
    return link.required("state").asString().equals("open");
  }
}
