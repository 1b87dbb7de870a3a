package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.openqa.selenium.Keys.ENTER;

import dev.baton.protocol.Wire;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.openqa.selenium.Keys;

/** The start of an operator's visit to the console, in one page: the chat, requests and charts. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class ConsoleRequestCases {
  private static final String MARKUP = "<img src=x onerror=alert(1)><b>&amp;";

  private static final String SELECT_ALL = Keys.chord(Keys.CONTROL, "a");

  ConsolePage page;

  /** Two unpinned nodes, a degraded link that every prompt takes, and the router's secrets. */
  abstract Cluster cluster();

  @BeforeAll
  void open() {
    page = new ConsolePage(cluster().url);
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
    page.assertLegible();
    page.type("#login-token", " " + Installation.OPERATOR_TOKEN, ENTER);
    page.awaitText("#totals", "2/2\\s*nodes ready.*");
  }

  @Test
  @Order(2)
  void theChatNeedsTheApiKeyAndKeepsMarkupAsText() {
    page.type("#chat-text", MARKUP, ENTER);
    page.awaitText(".message .note", ".*No API key was sent.*");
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
    page.closeDetails();
  }

  @Test
  @Order(3)
  void aDoubleClickOnSendAsksOnceAndAnAnswerThatIsCutOffSaysSo() {
    page.click("#chat-clear");
    page.type("#chat-text", SELECT_ALL, "Hello", Keys.TAB);
    assertThat(page.count("#chat-send:focus-visible")).isOne();
    page.assertFocusShows();

    page.withChatHeld(
        Map.of("max_tokens", 3, "ignore_eos", true),
        () -> page.doubleClick("#chat-send", () -> page.awaitText("#chat-send", "Stop")));

    awaitAnswer();
    assertThat(page.texts(".message .note")).containsExactly("Cut off at the length limit");
  }

  @Test
  @Order(4)
  void aRequestIsFoundByItsIdAndCharted() {
    String id = "seven-tokens";
    complete(id, 7);
    page.awaitText(
        "#charts > :first-child",
        "Within limits\\s+of requests\\s+\\d+%.*first 10 min, gap [\\d.]+ m?s.*");
    page.awaitText("[data-series=firstToken50]", "[\\d.]+ m?s");
    page.awaitText("[data-series=gap95]", "[\\d.]+ m?s");
    page.awaitText("[data-series=signalsPeak]", "\\d+");
    page.type("#find-id", id + " ", ENTER);
    page.awaitText(
        "#details",
        ".*Request\\s+cut off.*"
            + id
            + ".*its length limit.* 7 out.*Limits.*tokenize.*finished.*transfer.*");
    page.awaitText("button.request:last-child", ".*" + id + ".*");
    page.closeDetails();
    page.type("#find-id", SELECT_ALL, "<b>nobody", ENTER);
    page.awaitText("#details", ".*No request has the .*id '<b>nobody'.*");
    page.closeDetails();
  }

  @Test
  @Order(5)
  void eachOfTwoRequestsWithOneIdOpensItselfAndIsFoundByItsAnswersId() {
    String older = complete("twice", 1);
    complete("twice", 60);
    page.type("#find-id", SELECT_ALL, "twice");
    page.awaitCount("button.request", 2);

    page.click("button.request:last-child");
    page.awaitText("#details", ".*" + older + ".* 1 out.*");
    page.closeDetails();
    page.click("button.request");
    page.awaitText("#details", ".* 60 out.*");
    page.closeDetails();
    // The short one fills its line too.
    String line = "button.request:last-child .track";
    assertThat(page.box(line + " .tokenize").left()).isEqualTo(page.box(line).left());
    assertThat(page.rightmost(line + " i")).isCloseTo(page.rightmost(line), within(2.5));
    page.type("#find-id", SELECT_ALL, older, ENTER);
    page.awaitText("#details", ".*twice.* 1 out.*");
    page.closeDetails();
    page.type("#find-id", SELECT_ALL, Keys.DELETE);
  }

  @Test
  @Order(6)
  void theFirstTokensFiguresAreThoseOfRows() {
    Browser.eventually(() ->
        assertThat(page.texts("button.request .first"))
            .contains(
                page.text("[data-series=firstToken50]"), page.text("[data-series=firstToken95]")));
  }

  @Test
  @Order(7)
  void aReloadShowsTheLastMinutesAtOnce() {
    String figure = page.text("[data-series=signalsPeak]");
    long points = page.pointsOf("KV use");

    page.reload();

    page.awaitText("[data-series=signalsPeak]", figure);
    assertThat(page.pointsOf("KV use")).isGreaterThanOrEqualTo(points);
    assertThat(page.text("[data-series=firstToken50]")).matches("[\\d.]+ m?s");
  }

  @Test
  @Order(8)
  void aPausedPageHoldsStillAndSaysSo() {
    page.click("#pause");
    page.awaitText("#verdict", "Paused");
    complete("meanwhile", 1);
    assertThat(page.text("#requests")).doesNotContain("meanwhile");
    page.click("#pause");
    page.awaitText("#requests", ".*meanwhile.*");
  }

  /** Returns the answer's own id. */
  private String complete(String requestId, int tokens) {
    Map<String, Object> body = Map.of("prompt", "Hello", "max_tokens", tokens, "ignore_eos", true);
    HttpRequest request =
        HttpRequest.newBuilder(
                Cluster.json(cluster().url.resolve("/v1/completions"), body), (_, _) -> true)
            .header("x-request-id", requestId)
            .build();
    String answer =
        Cluster.HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join().body();
    return Wire.JSON.readTree(answer).required("id").asString();
  }

  private void awaitAnswer() {
    page.awaitText("#chat-send", "Send");
    page.awaitText(".message footer", "Timeline");
  }
}
