package dev.baton.it;

import static dev.baton.it.Completion.prompt;
import static dev.baton.it.Completion.request;
import static dev.baton.it.TappedCluster.BLOCK;
import static dev.baton.it.TappedCluster.BLOCKS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** More work than a small pool holds, and work that is no good. */
abstract class OverloadCases {
  private final TappedCluster rig;

  OverloadCases(TappedCluster rig) {
    this.rig = rig;
  }

  @Test
  void requestsThatOutgrowThePoolTogetherArePreemptedAndAllEnd() {
    List<Map<String, Object>> requests =
        IntStream.range(0, 20)
            .mapToObj(i -> request(prompt(300 + i, 8 * BLOCK), 16 * BLOCK))
            .toList();
    long recomputed = rig.decode.status().promptTokensComputed();

    List<CompletableFuture<HttpResponse<String>>> responses =
        requests.stream().map(this::post).toList();

    for (int i = 0; i < requests.size(); i++) {
      assertRightOrBusy(responses.get(i).join(), Reference.of(requests.get(i)));
    }
    assertThat(responses)
        .filteredOn(response -> response.join().statusCode() == 200)
        .hasSizeGreaterThan(TappedCluster.MAX_QUEUED);
    assertThat(rig.decode.status().promptTokensComputed())
        .as("after preemptions")
        .isGreaterThan(recomputed);
  }

  @Test
  void aRequestThatNeedsOneBlockMoreThanThePoolIsRefusedWhileOthersWait() {
    Map<String, Object> wholePool = request(prompt(320, (BLOCKS - 1) * BLOCK), BLOCK);
    CompletableFuture<Completion> possible;
    try (Tap.Hold hold = rig.tap(rig.prefill).holdAfter(0, "token")) {
      possible = rig.router.complete(wholePool);
      hold.awaitStreams(1);
      for (int promptTokens : List.of(8 * BLOCK, BLOCKS * BLOCK)) {
        HttpResponse<String> impossible =
            post(request(prompt(321, promptTokens), (BLOCKS + 1) * BLOCK - promptTokens)).join();

        assertThat(impossible.statusCode()).as(impossible.body()).isEqualTo(400);
        assertThat(impossible.body()).contains(String.valueOf(BLOCKS * BLOCK));
      }
    }
    assertThat(possible.join().content()).isEqualTo(Reference.of(wholePool).content());
  }

  @Test
  void neitherInvalidRequestsNorATenfoldBurstCountAgainstANode() {
    Map<String, Object> halfPool = request(prompt(330, BLOCKS / 2 * BLOCK + 1), 2);
    Completion reference = Reference.of(halfPool);
    int capacity = 1 + TappedCluster.MAX_QUEUED;
    double retries = rig.router.metric("baton_retries_total");
    double attempts = rig.router.metric("baton_attempts_total");

    for (int i = 0; i < 100; i++) {
      HttpResponse<String> refusal = post(invalid(i)).join();
      assertThat(refusal.statusCode()).as(refusal.body()).isEqualTo(400);
    }
    assertThat(rig.router.metric("baton_attempts_total"))
        .as("refused by a node")
        .isEqualTo(attempts + 50);
    List<CompletableFuture<HttpResponse<String>>> burst;
    try (Tap.Hold _ = rig.tap(rig.prefill).holdAfter(0, "token")) {
      burst = IntStream.range(0, 10 * capacity).mapToObj(_ -> post(halfPool)).toList();
      await()
          .atMost(Cluster.PATIENCE)
          .until(() -> burst.stream().filter(CompletableFuture::isDone).count() >= 8L * capacity);
    }
    burst.forEach(response -> assertRightOrBusy(response.join(), reference));

    assertThat(rig.router.nodes())
        .extracting(node -> node.required("breaker").asString())
        .containsOnly("closed");
    assertThat(rig.router.complete(halfPool).join().content()).isEqualTo(reference.content());
    assertThat(rig.router.metric("baton_retries_total")).isEqualTo(retries);
  }

  /** Every other one passes the router: only a node finds that its schema needs a stop token. */
  private static Map<String, Object> invalid(int index) {
    int digitSeven = 22;
    Map<String, Object> request = request(prompt(index, 8), 4);
    request.putAll(
        index % 2 == 0
            ? Map.of("temperature", -1)
            : Map.of(
                "response_format",
                FailoverCases.schema(Map.of("const", 7)),
                "stop_token_ids",
                List.of(digitSeven)));
    return request;
  }

  private static void assertRightOrBusy(HttpResponse<String> response, Completion reference) {
    if (response.statusCode() == 429) {
      assertThat(response.headers().firstValueAsLong("Retry-After")).isPresent();
    } else {
      assertThat(Completion.of(response).content()).isEqualTo(reference.content());
    }
  }

  private CompletableFuture<HttpResponse<String>> post(Map<String, Object> request) {
    return rig.router.post("/v1/completions", request);
  }
}
