package dev.baton.router;

import static dev.baton.router.Scripts.breaksAfter;
import static dev.baton.router.Scripts.failure;
import static dev.baton.router.Scripts.resumes;
import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.Failure;
import dev.baton.protocol.LatencyLimits;
import java.io.IOException;
import java.net.Socket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import reactor.core.publisher.Flux;

/** This router's limits are ten minutes to the first token, and a gap that no node can keep. */
class LatencyLimitsTest {
  @RegisterExtension static final Rig rig = Rig.strict();

  private static final String LEFT = "baton_requests_total{endpoint=\"completions\",status=\"499\"";

  @Test
  void everyAttemptOfEveryApiCarriesTheLimits() {
    int[] answer = rig.spell("abc");
    rig.script(breaksAfter(1, answer, failure(Failure.PREEMPTED)), resumes(answer));

    rig.complete("");
    rig.chat("");
    rig.post("/v1/responses", "{'input':'Hi'}");
    rig.post("/v1/messages", "{'max_tokens':9,'messages':[{'role':'user','content':'Hi'}]}");

    assertThat(rig.takeOrders())
        .extracting(order -> order.origin().limits())
        .hasSize(8)
        .containsOnly(LatencyLimits.ofMillis(600_000.0, 0.001));
  }

  @Test
  void anAnswerIsJudgedByItsTokensWhetherOrNotItIsStreamed() {
    rig.script(says(rig.spell("abc")));
    double before = rig.metric("baton_judged_requests_total{missed=\"gap\"");

    assertThat(missed(rig.complete(",'max_tokens':1,'n':3"))).isEqualTo("none");
    assertThat(missed(rig.complete(",'n':2"))).isEqualTo("gap");
    assertThat(missed(rig.complete(",'stream':true"))).isEqualTo("gap");
    await().until(() -> rig.metric("baton_judged_requests_total{missed=\"gap\"") == before + 2);
    assertThat(rig.metric("baton_ttft_limit_seconds{source=\"flag\"")).isEqualTo(600);
  }

  @Test
  void aRefusalOrAFailureIsAMissAndAClientsMistakeIsNotJudged() {
    assertThat(missed(rig.complete(",'n':0"))).isEmpty();
    rig.script(_ -> failure(Failure.BUSY));
    assertThat(missed(rig.complete(""))).isEqualTo("error");
    rig.script(_ -> failure(Failure.ENGINE));
    assertThat(missed(rig.complete(""))).isEqualTo("error");
  }

  @Test
  void aRequestWhoseClientLeftIsNotJudged() throws IOException {
    rig.script(breaksAfter(2, rig.spell("abc"), Flux.never()));
    double before = rig.metric("baton_judged_requests_total");
    double left = rig.metric(LEFT);

    try (Socket _ = rig.open(",'stream':true")) {
      rig.busyDecode();
    }

    await().until(() -> rig.metric(LEFT) == left + 1);
    assertThat(rig.metric("baton_judged_requests_total")).isEqualTo(before);
  }

  private static String missed(Reply reply) {
    return rig.timeline(reply).get("missed").asString("");
  }
}
