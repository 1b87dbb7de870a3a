package dev.baton.it;

import static dev.baton.it.ConsolePage.card;
import static dev.baton.it.SeveralModels.FOREIGN;
import static dev.baton.it.SeveralModels.LLAMA;
import static dev.baton.it.SeveralModels.QWEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ENTER;

import dev.baton.protocol.Wire;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The console of a router with two native pools and a foreign one. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ConsolePoolCases {
  private ConsolePage page;

  /** The default pool's only node is dead, and the others serve. */
  abstract SeveralModels models();

  @BeforeAll
  void open() {
    page = new ConsolePage(models().router.url);
  }

  @AfterAll
  void close() {
    if (page != null) {
      page.close();
    }
  }

  @Test
  void onePoolsOutageIsItsOwn() {
    choose("default");

    page.awaitText("#verdict", "1 of 3 pools down");
    assertThat(page.text("#outage")).isEqualTo("The pool default can serve no request.");
    assertThat(page.text("#problems")).contains("1 decode node down in the pool default");
    assertThat(page.texts(".pool-card b")).containsExactlyInAnyOrder(LLAMA, QWEN, FOREIGN);
    assertThat(page.texts(".pool-card .badge"))
        .containsExactlyInAnyOrder("not serving", "healthy", "healthy");
    assertThat(page.texts(".node .badge")).containsExactly("down");
    page.assertLegible();
    page.onAPhone(page::assertFits);
  }

  @ParameterizedTest
  @CsvSource({"small-qwen," + QWEN, "foreign," + FOREIGN})
  void theMapTheChatTheRequestsAndTheFiguresFollowTheChosenPool(String pool, String model) {
    choose(pool);
    assertThat(page.count(".node")).isOne();
    assertThat(page.count(card(nodeOf(pool)))).isOne();

    page.click("#chat-clear");
    page.withChatHeld(
        Map.of("max_tokens", 3, "ignore_eos", true), () -> page.type("#chat-text", "Hi", ENTER));
    page.awaitText(".message.assistant", ".*Cut off.*Timeline\\s+" + model);
    page.click(".message [data-request]");
    page.awaitText(
        "#details", "(?=.*cut off).*Answer's id\\s+chatcmpl-\\S+\\s+Pool\\s+" + pool + "\\s.*");
    page.closeDetails();

    JsonNode own =
        Wire.JSON.readTree(models().router.get("/admin/requests?limit=40&pool=" + pool).body());
    assertThat(own.findValuesAsString("pool")).contains(pool).doesNotContain("default");
    page.awaitCount("button.request", own.required("requests").size());
    Browser.eventually(() ->
        assertThat(page.texts("button.request .first"))
            .contains(page.text("[data-series=firstToken50]")));
    page.reload();
    page.awaitText(".pool-card[aria-current=true] b", model);
  }

  @Test
  void aNodeShowsWhichWeightsItServes() {
    choose("small-qwen");
    String digest = models().qwen.status().fingerprint().digest();

    assertThat(page.text("#weights")).contains(SeveralModels.QWEN_FOLDER, digest);
    assertThat(page.text(".node .version")).isEqualTo(digest);
    page.click(".node");
    page.awaitText(
        "#details",
        ".*Model\\s+"
            + Pattern.quote(SeveralModels.QWEN_FOLDER)
            + "\\s+Digest\\s+"
            + digest
            + ".*");
    page.closeDetails();
  }

  /** Only the node that the others are copies of is real. */
  @Test
  void aRolloutCanBeFollowedInAPoolTooLargeForCards() {
    choose("small-qwen");
    page.withCluster(
        """
        const first = cluster.nodes.find((node) => node.pool === "small-qwen");
        const weights = {model: "org/qwen", revision: "1a2b3c4", digest: "0badcafe"};
        const added = ["prefill", "decode", "decode", "decode", "decode", "decode", "decode"].map(
          (role, i) => ({...first, ...weights, role, id: `node-00000${i}`, url: `http://new-${i}:1`}));
        cluster.nodes.push(...added);
        const {revisions} = cluster.pools.find((pool) => pool.name === first.pool);
        revisions.push({...revisions[0], ...weights, nodes: added.map((node) => node.id)})
        """,
        () -> {
          page.awaitText(
              "#weights", ".*1 of 8 nodes.*org/qwen\\s+1a2b3c4:0badcafe\\s+7 of 8 nodes.*");
          assertThat(page.text("[data-pool=small-qwen] .badge")).isEqualTo("rollout");
          assertThat(List.of(page.count(".chip .series-0"), page.count(".chip .series-1")))
              .containsExactly(1, 7);
          page.assertLegible();
          page.onAPhone(page::assertFits);
        });
    page.awaitCount(".chip", 0);
  }

  private void choose(String pool) {
    page.click("[data-pool=" + pool + "]");
    page.awaitCount("[data-pool=" + pool + "][aria-current=true]", 1);
  }

  private JsonNode nodeOf(String pool) {
    return models().router.nodes().stream()
        .filter(node -> node.required("pool").asString().equals(pool))
        .findAny()
        .orElseThrow();
  }
}
