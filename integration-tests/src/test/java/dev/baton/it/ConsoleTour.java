package dev.baton.it;

import static dev.baton.it.ConsolePage.card;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.openqa.selenium.Keys.ENTER;

import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The rest of an operator's visit: links, nodes and outages. The cluster does not survive it. */
abstract class ConsoleTour extends ConsoleRequestCases {
  @Test
  @Order(20)
  void aDegradedLinkShowsItsPathRateCauseAndCure() {
    JsonNode link = cluster().links().getFirst();
    String way = link.required("path").asString() + "\\s+" + link.required("transport").asString();
    page.awaitText(".link.warn", "! " + way + "\\s+[\\d.]+ [kMG]B/s");
    String reason = link.requiredAt("/rejections/0/reason").asString();
    String[] parts = reason.split("; ", 2);
    assertThat(page.text(".problem .cause")).endsWith(parts[0]);
    assertThat(page.text(".problem .cure")).isEqualTo(parts[1]);
    assertThat(page.text("#verdict")).isEqualTo("Degraded");
    assertThat(page.count("#wires .warn")).isOne();
  }

  @Test
  @Order(21)
  void everythingFitsAPhoneAndIsLegibleInBothThemes() {
    page.assertLegible();
    page.onAPhone(() -> {
      page.assertFits();
      assertThat(page.text(".link.warn")).matches("(?s)\\w{6} →.*B/s");
      assertThat(page.box("#attention").top()).isLessThan(page.box("#charts").top());
      for (String opener : List.of(".port .node", ".link", "button.request")) {
        page.click(opener);
        page.awaitCount("#details[open]", 1);
        page.assertFits();
        page.assertLegible();
        page.closeDetails();
      }
    });
  }

  @Test
  @Order(22)
  void anOperatorSetsARoleAndGivesItBackAndTheMapFollows() {
    String first = card(cluster().nodes("prefill").getFirst());
    String second = card(cluster().nodes("decode").getFirst());
    page.click(first);
    page.click("[data-role=decode]");
    page.awaitText(".port " + first + " .role", "decode, set by an operator");
    page.awaitText(".side > " + second + " .role", "prefill, set by the cluster");
    page.awaitText("#role-changes", ".*prefill → decode, by an operator.*an operator set it.*");

    page.click("[data-role=prefill]");
    page.awaitText("#details [role=alert]", ".*no other decode node.*");
    page.click("[data-role=auto]");
    page.awaitText("#details", ".*Role\\s+decode, set by the cluster.*");
    page.closeDetails();
    page.awaitCount(".port " + first + ":focus", 1); // though its card has changed sides
    assertThat(cluster().get("/metrics").body())
        .containsPattern("baton_role_changes_total\\{.*set_by=\"operator\",to=\"decode\"} 1.0")
        .containsPattern("baton_node_generated_tokens_total\\{.*role=\"any\"")
        .containsOnlyOnce("role=\"prefill\",set_by=");
  }

  @Test
  @Order(23)
  void aLinkThatNoKvHasCrossedShowsNoRate() {
    // The nodes have swapped their roles.
    page.awaitText(".link .rate", "unused");
    page.click(".link");
    page.awaitText("#details", ".*no KV has crossed yet\\s+Probe\\s+[\\d.]+ [kMG]B/s.*");
    page.closeDetails();
  }

  @Test
  @Order(24)
  void aStalledNodeIsNotCountedAsReady() {
    // A real stall turns into an outage after seconds, which a slow machine could miss.
    page.withCluster(
        "cluster.nodes[0].stalled = true",
        () -> {
          page.awaitText("#problems", "1 \\w+ node stalled.*");
          assertThat(page.text("#totals")).startsWith("1/2");
        });
  }

  @Test
  @Order(25)
  void aDoubleClickOpensANodeAndCordonsItOnceAndTheFocusStays() {
    String card = card(cluster().nodes("prefill").getFirst());
    page.doubleClick(card, () -> page.awaitText("#details h2 .badge", "ready"));
    page.doubleClick("[data-verb=cordon]", () -> page.awaitText("#details h2 .badge", "cordoned"));

    assertThat(page.timesSent("/uncordon")).isZero();
    assertThat(cluster().nodes("prefill").getFirst().path("state").asString())
        .isEqualTo("cordoned");
    page.type("[data-verb=uncordon]", ENTER);
    page.awaitCount("[data-verb=cordon]:focus", 1);
    page.closeDetails();
  }

  @Test
  @Order(26)
  void theLastNodeOfARoleDrainsAfterAWarningAndItsDialogStaysItsOwn() throws Exception {
    JsonNode node = cluster().nodes("prefill").getFirst();
    ProcessHandle process = process(node);
    assertThat(node.required("id").asString()).startsWith("node-" + page.text(card(node) + " b"));
    page.click(card(node));
    page.type("[data-verb=ask]", ENTER);
    page.awaitCount("[data-verb=cancel]:focus", 1);
    assertThat(page.text("#cost")).startsWith("No other prefill node of this pool is ready.");
    page.assertLegible();
    String title = "Prefill node " + page.text(card(node) + " b");
    try (AutoCloseable _ = withoutRestarts()) {
      page.click("[data-verb=drain]");
      page.awaitText("#details h2", title + "\\s+drained");
      assertThat(page.count("#details-body:focus")).isOne();
      assertThat(page.count(card(node) + ".idle")).isOne();
      assertThat(page.text("#problems")).contains("1 prefill node drained").doesNotContain("down");
    }
    await().atMost(Cluster.PATIENCE).until(() -> !process.isAlive());

    page.awaitText("#details h2", title + "\\s+replaced");
    assertThat(page.count("#details [data-verb]")).isZero();
    page.click("#details [data-node]");
    page.awaitText("#details h2", "(?!" + title + ").*ready");
    page.closeDetails();
  }

  @Test
  @Order(27)
  void aKilledNodeGoesDown() throws Exception {
    // The node that was drained has restarted, and roles settle once both are ready.
    page.awaitText(".side > .node .badge", "ready");
    JsonNode node = cluster().nodes("decode").getFirst();
    page.awaitText(card(node) + " .badge", "ready");
    try (AutoCloseable _ = withoutRestarts()) {
      process(node).destroyForcibly();
      page.awaitText(card(node) + " .badge", "down");
      page.awaitText("#verdict", "Not serving");
      page.awaitText("#problems", ".*1 decode node down.*");
      assertThat(page.text("#outage")).isEqualTo("No request can be served.");
      page.assertLegible();
    }
  }

  @Test
  @Order(28)
  void itSaysWhenItHasLostTheRouter() throws InterruptedException {
    cluster().close();
    page.awaitText("#outage", "The router does not answer\\. What you see is from .*");
    assertThat(page.text("#verdict")).isEqualTo("Router lost");
    page.assertLegible();
    page.onAPhone(() -> {
      page.run("scrollTo(0, document.body.scrollHeight)");
      assertThat(page.box("#title").top()).isNegative();
      assertThat(page.box("#outage").top()).isBetween(0.0, 20.0);
    });
  }

  @Test
  @Order(29)
  void itHasAskedOnlyTheRouterAndSentEachSecretOnlyToItsOwnRoutes() {
    List<JsonNode> requests = page.requests();
    assertThat(requests)
        .extracting(request -> request.required("url").asString())
        .contains(cluster().url + "/console/main.js", cluster().url + "/v1/chat/completions")
        .allMatch(url -> url.startsWith(cluster().url + "/"))
        .noneMatch(
            url -> url.contains(Installation.API_KEY) || url.contains(Installation.OPERATOR_TOKEN));
    assertThat(routesWith(Installation.API_KEY, requests)).containsOnly("v1");
    assertThat(routesWith(Installation.OPERATOR_TOKEN, requests)).containsOnly("admin");
    // What the policy blocks is never sent, so it would show here instead.
    assertThat(page.takeErrors()).allMatch(error -> error.contains("Failed to load resource"));
  }

  private static List<String> routesWith(String secret, List<JsonNode> requests) {
    return requests.stream()
        .filter(request -> request.toString().contains(secret))
        .map(request -> URI.create(request.required("url").asString()).getPath().split("/", -1)[1])
        .toList();
  }

  /** The supervisor would restart a node, maybe between two looks of the page. */
  private AutoCloseable withoutRestarts() throws Exception {
    long supervisor = cluster().supervisor.pid();
    NodeProcess.signal("STOP", supervisor);
    return () -> NodeProcess.signal("CONT", supervisor);
  }

  private static ProcessHandle process(JsonNode node) {
    return ProcessHandle.of(node.required("pid").asLong()).orElseThrow();
  }
}
