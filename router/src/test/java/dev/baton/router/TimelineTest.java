package dev.baton.router;

import static dev.baton.router.Scripts.breaksAfter;
import static dev.baton.router.Scripts.failure;
import static dev.baton.router.Scripts.resumes;
import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.Failure;
import dev.baton.protocol.GenerationEvent;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import reactor.core.publisher.Flux;
import tools.jackson.databind.JsonNode;

class TimelineTest {
  @RegisterExtension static final Rig rig = Rig.SHARED;

  @Test
  void aHandOffShowsEachPhaseInOrderAndCountsOnceInEachHistogram() {
    rig.script(Scripts.transfers(4096, says(rig.spell("abc"))));
    double transfers = rig.metric("baton_phase_seconds_count{phase=\"transfer\"");
    double gaps = rig.metric("baton_inter_token_seconds_count");

    Reply reply = rig.complete("");

    JsonNode timeline = ended(reply);
    JsonNode attempt = timeline.at("/attempts/0");
    assertThat(timeline.get("status").intValue()).isEqualTo(200);
    assertThat(
            Stream.of("promptTokens", "cachedTokens", "generatedTokens")
                .map(name -> timeline.get(name).intValue()))
        .containsExactly(3, 1, 4);
    assertThat(
            Stream.of("prefill", "decode", "path", "transferBytes", "outcome")
                .map(name -> attempt.get(name).asString()))
        .containsExactly("p1", reply.header("x-baton-decode"), "mapped", "4096", "finished");
    assertThat(phases(attempt))
        .containsExactly("router_queue", "node_queue", "prefill", "transfer", "decode");
    assertThat(attempt.findValues("endMs").stream().map(JsonNode::doubleValue).toList()).isSorted();
    assertThat(attempt.at("/phases/3/startMs").doubleValue())
        .isLessThan(attempt.at("/phases/2/endMs").doubleValue());
    assertThat(rig.metric("baton_phase_seconds_count{phase=\"transfer\"")).isEqualTo(transfers + 1);
    assertThat(rig.metric("baton_inter_token_seconds_count")).isEqualTo(gaps + 3);
  }

  @Test
  void aFailoverIsASecondAttemptAndItsPauseIsAGapBetweenTokens() {
    int[] answer = rig.spell("abcde");
    rig.script(breaksAfter(2, answer, failure(Failure.NODE)), resumes(answer));
    double gaps = rig.metric("baton_inter_token_seconds_count");

    JsonNode attempts = ended(rig.complete("")).get("attempts");

    assertThat(attempts.findValuesAsString("outcome")).containsExactly("failed", "finished");
    assertThat(attempts.findValuesAsString("tokens")).containsExactly("2", "4");
    assertThat(attempts.at("/0/cause").stringValue()).isEqualTo("node");
    assertThat(attempts.at("/0/problem").stringValue()).isEqualTo("scripted NODE");
    assertThat(rig.metric("baton_inter_token_seconds_count")).isEqualTo(gaps + 5);
  }

  @Test
  void aRunningRequestShowsWhatItWaitsForAndThenThatItsClientLeft() throws IOException {
    try (Socket _ = rig.open("")) {
      rig.busyDecode();
      JsonNode running = latest();
      assertThat(running.get("status").isNull()).isTrue();
      assertThat(phases(running.at("/attempts/0"))).containsExactly("router_queue", "node_queue");
    }

    await().until(() -> latest().get("status").asInt(0) == 499);
    assertThat(latest().at("/attempts/0/outcome").stringValue()).isEqualTo("stopped");
  }

  @Test
  void aClientsIdNamesTheAttemptsAndFindsTheLatestRequestWithIt() {
    rig.script(says(rig.eos));
    for (String prompt : List.of("[5]", "[5,6]")) {
      ended(
          rig.send(
                  rig.postOf("/v1/completions", "{'prompt':" + prompt + "}")
                      .header("x-request-id", "job.7:a"))
              .join());
    }

    assertThat(rig.get("/admin/requests/job.7:a").json().get("promptTokens").intValue())
        .isEqualTo(2);
    assertThat(rig.takeOrders().stream().map(order -> order.generation().attempt().choiceId()))
        .hasSize(2)
        .doesNotHaveDuplicates()
        .allMatch(id -> id.startsWith("job.7:a/"));
  }

  @Test
  void eachOfTwoRequestsWithOneIdIsFoundByItsKeyAndByItsAnswersId() {
    rig.script(says(rig.spell("ab")));
    String chat = "{'messages':[{'role':'user','content':'Hi'}],'max_tokens':9}";
    List<String> answerIds =
        Stream.of(
                rig.postOf("/v1/chat/completions", chat),
                rig.postOf("/v1/completions", "{'prompt':'Hi'}"),
                rig.postOf("/v1/responses", "{'input':'Hi'}"),
                rig.postOf("/v1/messages", chat))
            .map(post -> rig.send(post.header("x-request-id", "repeated")).join())
            .map(reply -> reply.json().required("id").stringValue())
            .toList();

    JsonNode listed = rig.get("/admin/requests?id=repea&pool=default").json().get("requests");

    assertThat(listed.findValuesAsString("answerId")).isEqualTo(answerIds.reversed());
    for (JsonNode request : listed) {
      for (String name : List.of("key", "answerId")) {
        JsonNode found = rig.get("/admin/requests/" + request.get(name).stringValue()).json();
        assertThat(found.get("endpoint")).isEqualTo(request.get("endpoint"));
      }
    }
    assertThat(rig.get("/admin/requests?id=" + answerIds.getFirst()).json().get("requests"))
        .hasSize(1);
    assertThat(rig.get("/admin/requests?id=repea&pool=other").json().get("requests")).isEmpty();
  }

  @Test
  void anAnswerThatEndsAtItsLengthIsMarkedAsCutOff() {
    rig.script(says(rig.spell("abc")));

    assertThat(ended(rig.complete(",'max_tokens':2")).get("cutOff").booleanValue()).isTrue();
    assertThat(ended(rig.complete("")).get("cutOff").booleanValue()).isFalse();
  }

  @Test
  void aRequestShowsInItsPoolsHistory() {
    rig.script(says(rig.spell("abc")));
    long before = rig.get("/admin/history").json().findValues("at").getLast().longValue();

    ended(rig.complete(""));

    await()
        .untilAsserted(() ->
            assertThat(rig.get("/admin/history?after=" + before).json().at("/pools/0/points"))
                .allMatch(point -> point.get("at").longValue() > before)
                .anyMatch(point ->
                    point.at("/firstToken/medianMs").isNumber()
                        && point.at("/gap/p95Ms").isNumber()
                        && !point.get("judged").isEmpty()));
    assertThat(rig.get("/admin/history?after=noon").error(400, "after")).contains("milliseconds");
  }

  @Test
  void anErrorThatQuotesTheRequestLeavesOnlyItsCode() {
    rig.script(_ -> Flux.just(new GenerationEvent.Failed(Failure.INVALID, "near 'secret'")));

    for (Reply reply : List.of(rig.complete(""), rig.complete(",'model':'secret'"))) {
      assertThat(reply.http().body()).contains("secret");
      assertThat(ended(reply).get("error")).isEqualTo(reply.json().at("/error/code"));
      assertThat(ended(reply).toString()).doesNotContain("secret");
    }
  }

  @Test
  void aTimelineKeepsOnlySoManyAttempts() {
    rig.script(says(rig.eos));

    JsonNode timeline = ended(rig.complete(",'n':40"));

    assertThat(timeline.get("attempts")).hasSize(32);
    assertThat(timeline.get("omittedAttempts").intValue()).isEqualTo(8);
    assertThat(timeline.get("generatedTokens").intValue()).isEqualTo(40);
  }

  @Test
  void anUnknownIdAndABadLimitAreExplained() {
    assertThat(rig.get("/admin/requests/nobody").error(404, null)).contains("nobody");
    for (String limit : List.of("0", "-1", "1025", "ten", "99999999999")) {
      assertThat(rig.get("/admin/requests?limit=" + limit).error(400, "limit"))
          .contains("1 to 1024");
    }
  }

  private static JsonNode ended(Reply reply) {
    return await()
        .until(
            () -> rig.get("/admin/requests/" + reply.header("x-request-id")).json(),
            timeline -> timeline.path("status").isInt());
  }

  private static JsonNode latest() {
    return rig.get("/admin/requests?limit=1").json().at("/requests/0");
  }

  private static List<String> phases(JsonNode attempt) {
    return attempt.get("phases").findValuesAsString("name");
  }
}
