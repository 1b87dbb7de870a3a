package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.openqa.selenium.Keys.ENTER;
import static org.openqa.selenium.Keys.ESCAPE;

import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.openqa.selenium.Keys;
import tools.jackson.databind.JsonNode;

/** An operator's visit to the console, in one page. The cluster does not survive it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class ConsoleTour {
  private static final String MARKUP = "<img src=x onerror=alert(1)><b>&amp;";

  private static final String SELECT_ALL = Keys.chord(Keys.CONTROL, "a");

  private Browser page;

  /** Two unpinned nodes, a degraded link that every prompt takes, and the router's secrets. */
  abstract Cluster cluster();

  @BeforeAll
  void open() {
    page = new Browser(cluster().url);
  }

  @AfterAll
  void close() {
    if (page != null) {
      page.close();
    }
  }

  @Test
  @Order(1)
  void onlyTheOperatorTokenOpensIt() {
    page.type("#login-token", "a-wrong-token", ENTER);
    page.awaitText("#login-problem", "The operator token is not correct.");
    assertThat(page.count(".node")).isZero();
    page.type("#login-token", " " + Installation.OPERATOR_TOKEN, ENTER);
    page.awaitText("#totals", "2/2\\s*nodes ready.*");
  }

  @Test
  @Order(2)
  void theChatNeedsTheApiKeyAndKeepsMarkupAsText() {
    page.type("#chat-text", MARKUP, ENTER);
    page.awaitText(".message footer", ".*No API key was sent.*");
    page.click("#chat-clear");
    page.type("#chat-key", Installation.API_KEY, ENTER); // the message is back in its box
    awaitAnswer();
    // The model's weights are random, so it may end before its first word.
    for (int again = 0; again < 5 && page.text(".answer").isBlank(); again++) {
      page.click("#chat-clear");
      // An unanswered message is back in its box.
      page.type("#chat-text", SELECT_ALL, MARKUP, ENTER);
      awaitAnswer();
    }
    assertThat(page.text(".answer")).isNotBlank();
    assertThat(page.text(".message.user")).isEqualTo(MARKUP);
    assertThat(page.count(".user *, .answer *")).isZero();
    page.click(".message [data-request]");
    page.awaitText("#details", ".*Request.*prefill.*transfer.*decode.*");
    closeDetails();
  }

  @Test
  @Order(3)
  void aRequestIsFoundByItsIdAndCharted() {
    Map<String, Object> request = Map.of("prompt", "Hello", "max_tokens", 7, "ignore_eos", true);
    String id =
        cluster()
            .post("/v1/completions", request)
            .join()
            .headers()
            .firstValue("x-request-id")
            .get();
    page.awaitText(
        "#charts > :first-child",
        "Within limits\\s+of requests\\s+\\d+%.*first 10 min, gap [\\d.]+ m?s.*");
    page.awaitText("[data-series=firstToken50]", "[\\d.]+ m?s");
    page.awaitText("[data-series=gap95]", "[\\d.]+ m?s");
    page.awaitText("[data-series=signalsPeak]", "\\d+");
    page.type("#find-id", id + " ", ENTER);
    page.awaitText(
        "#details", ".*Request\\s+200.*" + id + ".* 7 out.*Limits.*finished.*transfer.*");
    page.awaitText("button.request:last-child", ".*" + id + ".*");
    closeDetails();
    page.type("#find-id", SELECT_ALL, "<b>nobody", ENTER);
    page.awaitText("#details", ".*No request has the .*id '<b>nobody'.*");
    closeDetails();
  }

  @Test
  @Order(4)
  void aDegradedLinkShowsItsPathRateCauseAndCure() {
    JsonNode link = cluster().links().getFirst();
    String way = link.required("path").asString() + "\\s+" + link.required("transport").asString();
    page.awaitText(".link.warn", way + "\\s+[\\d.]+ [kMG]B/s");
    String reason = link.requiredAt("/rejections/0/reason").asString();
    String[] parts = reason.split("; ", 2);
    assertThat(page.text(".problem .cause")).endsWith(parts[0]);
    assertThat(page.text(".problem .cure")).isEqualTo(parts[1]);
    assertThat(page.text("#verdict")).isEqualTo("Degraded");
    assertThat(page.count("#wires .warn")).isOne();
  }

  @Test
  @Order(5)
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
    closeDetails();
    assertThat(cluster().get("/metrics").body())
        .containsPattern("baton_role_changes_total\\{.*set_by=\"operator\",to=\"decode\"} 1.0")
        .containsPattern("baton_node_generated_tokens_total\\{.*role=\"any\"")
        .containsOnlyOnce("role=\"prefill\",set_by=");
  }

  @Test
  @Order(6)
  void aNodeIsCordonedAndThenDrained() throws Exception {
    JsonNode node = cluster().nodes("prefill").getFirst();
    ProcessHandle process = process(node);
    assertThat(node.required("id").asString()).startsWith("node-" + page.text(card(node) + " b"));
    page.click(card(node));
    page.click("[data-verb=cordon]");
    page.awaitText("#details h2 .badge", "cordoned");
    assertThat(cluster().nodes("prefill").getFirst().path("state").asString())
        .isEqualTo("cordoned");
    page.click("[data-verb=uncordon]");
    page.awaitText("#details h2 .badge", "ready");
    page.click("[data-verb=ask]");
    try (AutoCloseable _ = withoutRestarts()) {
      page.click("[data-verb=drain]");
      page.awaitText("#details h2 .badge", "draining|down");
    }
    await().atMost(Cluster.PATIENCE).until(() -> !process.isAlive());
    closeDetails();
  }

  @Test
  @Order(7)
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
    }
  }

  @Test
  @Order(8)
  void itSaysWhenItHasLostTheRouter() throws InterruptedException {
    cluster().close();
    page.awaitText("#outage", "The router does not answer\\. What you see is from .*");
    assertThat(page.text("#verdict")).isEqualTo("Router lost");
  }

  @Test
  @Order(9)
  void itHasAskedOnlyTheRouterAndSentEachSecretOnlyToItsOwnRoutes() {
    List<JsonNode> requests = page.takeRequests();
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

  private void awaitAnswer() {
    page.awaitText("#chat-send", "Send");
    page.awaitText(".message footer", "Timeline");
  }

  private void closeDetails() {
    page.type("#details button", ESCAPE);
    page.awaitText("#details", "");
  }

  private static String card(JsonNode node) {
    return "[data-node='" + node.required("url").asString() + "']";
  }

  private static ProcessHandle process(JsonNode node) {
    return ProcessHandle.of(node.required("pid").asLong()).orElseThrow();
  }
}
