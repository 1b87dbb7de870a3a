package dev.baton.it;

import static dev.baton.it.Completion.prompt;
import static dev.baton.it.Completion.request;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.AttemptId;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Generation;
import dev.baton.protocol.Sampling;
import dev.baton.protocol.Wire;
import dev.baton.protocol.lease.LeaseRoutes;
import dev.baton.protocol.lease.LendOrder;
import dev.baton.protocol.lease.LenderCard;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** A router, a prefill node and a decode node, against one node that does everything alone. */
class DisaggregationTest {
  private static final int BLOCK = 64;

  private static Cluster split;

  @BeforeAll
  static void start() {
    split = SharedCluster.DISAGGREGATED.get();
    assertThat(split.links())
        .as("settled before it was announced")
        .singleElement()
        .matches(link -> link.required("state").asString().equals("open"));
  }

  @AfterEach
  void nothingIsLeftBehind() {
    split.awaitClean();
  }

  @Test
  void sixteenRequestsAtOnceEqualOneIdleNodesBitForBit() {
    List<Map<String, Object>> requests =
        IntStream.range(0, 16).mapToObj(i -> request(prompt(i % 6, 3 + 37 * i), 80)).toList();
    for (int i = 0; i < requests.size(); i++) {
      requests.get(i).putAll(Map.of("temperature", i % 3 * 0.6, "top_k", i % 4 * 9, "top_p", 0.9));
    }

    List<CompletableFuture<Completion>> answers = requests.stream().map(split::complete).toList();

    for (int i = 0; i < requests.size(); i++) {
      assertThat(answers.get(i).join().content()).isEqualTo(reference(requests.get(i)).content());
      assertThat(answers.get(i).join().servedBy("prefill")).isNotEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, BLOCK - 1, BLOCK, BLOCK + 1, 2 * BLOCK})
  @Tag("slow")
  void promptsAroundABlockBoundaryAreRightWhateverEachNodeHasCached(int length) throws Exception {
    int seed = 1000 * length;
    int[] coldHalfAndFull = {0, length / 2, length};
    for (int onPrefill : coldHalfAndFull) {
      for (int onDecode : coldHalfAndFull) {
        int[] prompt = prompt(seed++, length);
        warmPrefillNode(Arrays.copyOf(prompt, onPrefill));
        warmDecodeNode(Arrays.copyOf(prompt, onDecode));
        long computed = split.total("decode", "promptTokensComputed");
        long moved = bytesMoved();

        Completion answer = split.complete(request(prompt, 4)).join();

        assertThat(answer.content()).isEqualTo(reference(request(prompt, 4)).content());
        assertThat(answer.cachedTokens())
            .isEqualTo(Math.min(onPrefill, length - 1) / BLOCK * BLOCK);
        assertThat(split.total("decode", "promptTokensComputed")).isEqualTo(computed);
        assertThat(bytesMoved() == moved).isEqualTo(onDecode == length && length % BLOCK == 0);
        split.awaitClean();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void theShortestAnswersEqualTheReference(int maxTokens) {
    Completion answer = sameOnBoth(request(prompt(50, 90), maxTokens));

    assertThat(answer.tokens()).hasSize(maxTokens);
    assertThat(answer.finishReason()).isEqualTo("length");
  }

  @Test
  @Tag("slow")
  void anEndOfSequenceTokenThatComesFirstEndsTheAnswer() {
    Map<String, Object> request = request(prompt(51, 90), 1);
    request.putAll(Map.of("ignore_eos", false, "temperature", 2));
    int seed = 0;
    do {
      assertThat(seed).as("some seed draws the model's own EOS").isLessThan(20_000);
      request.put("seed", seed++);
    } while (!reference(request).finishReason().equals("stop"));
    request.put("max_tokens", 9);

    Completion answer = sameOnBoth(request);

    assertThat(answer.text()).isEmpty();
    assertThat(answer.finishReason()).isEqualTo("stop");
    assertThat(answer.body().at("/usage/completion_tokens").asInt()).isEqualTo(1);
  }

  @Test
  void aStopStringThatSpansBothNodesTokensIsFound() {
    Map<String, Object> request = request(prompt(52, 90), 2);
    Completion firstTwo;
    int seed = 0;
    do {
      assertThat(seed).as("some seed draws two tokens of letters").isLessThan(1000);
      request.put("seed", seed++);
      firstTwo = reference(request);
    } while (!firstTwo.text().matches("[a-zA-Z ]{2,}") || startOfSecondToken(firstTwo) == 0);
    int boundary = startOfSecondToken(firstTwo);
    request.putAll(
        Map.of("max_tokens", 9, "stop", firstTwo.text().substring(boundary - 1, boundary + 1)));

    Completion answer = sameOnBoth(request);

    assertThat(answer.text()).isEqualTo(firstTwo.text().substring(0, boundary - 1));
    assertThat(answer.finishReason()).isEqualTo("stop");
    assertThat(answer.body().at("/usage/completion_tokens").asInt()).isEqualTo(2);
  }

  @Test
  void onlyARepeatedPromptCountsAsCached() {
    Map<String, Object> request = request(prompt(54, 1000), 4);
    assertThat(sameOnBoth(request).cachedTokens()).isZero();
    assertThat(sameOnBoth(request).cachedTokens()).isEqualTo(1000 / BLOCK * BLOCK);
  }

  @Test
  void seededChoicesWithPenaltiesEqualTheReference() {
    Map<String, Object> request = request(prompt(55, 90), 40);
    request.putAll(
        Map.of("n", 3, "presence_penalty", 1, "frequency_penalty", 0.5, "repetition_penalty", 1.3));
    assertThat(sameOnBoth(request).body().required("choices").findValues("text"))
        .hasSize(3)
        .doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void echoedPromptsScoreAsTheirTokensDidWhenGeneratedColdOrCached(int maxTokens) {
    int first = 30 + maxTokens;
    List<Completion> made =
        Stream.of(150, 3).map(length -> reference(request(new int[] {first}, length))).toList();
    Map<String, Object> request = request(new int[0], maxTokens);
    request.put("echo", true);
    request.put(
        "prompt",
        made.stream()
            .map(text -> Stream.concat(Stream.of(first), text.tokens().stream()).toList())
            .toList());
    for (Completion echo :
        List.of(split.complete(request).join(), split.complete(request).join())) {
      for (int i = 0; i < made.size(); i++) {
        JsonNode expected =
            made.get(i).body().findValue("token_logprobs").deepCopy().asArray().insertNull(0);
        assertThat(echo.body().findValues("token_logprobs").get(i))
            .hasSize(expected.size() + maxTokens)
            .startsWith(expected.valueStream().toArray(JsonNode[]::new));
      }
    }
  }

  @Test
  void badInputIsRefusedAndHarmsNoOtherRequest() {
    Map<String, Object> good = request(prompt(53, 200), 300);
    CompletableFuture<Completion> answer = split.complete(good);
    List<Object> bad =
        List.of(
            "{\"prompt\": ",
            Map.of("prompt", List.of(1, 99_999_999)),
            Map.of("prompt", List.of(-1)),
            Map.of("prompt", List.of()),
            Map.of("prompt", "x", "temperature", -1),
            Map.of("prompt", "x", "model", "another"),
            request(prompt(1, 5000), 1));

    for (Object body : bad) {
      HttpResponse<String> refusal = split.post("/v1/completions", body).join();
      assertThat(refusal.statusCode()).as(refusal.body()).isBetween(400, 499);
      assertThat(Wire.JSON.readTree(refusal.body()).required("error").propertyNames())
          .containsExactlyInAnyOrder("message", "type", "param", "code");
    }
    for (String route : List.of(LeaseRoutes.LEND, LeaseRoutes.RENEW)) {
      assertThat(toNode("prefill", route, "[1").statusCode()).isEqualTo(400);
    }
    assertThat(toNode("decode", Wire.GENERATE, "{}").statusCode()).isEqualTo(400);
    assertThat(answer.join().content()).isEqualTo(reference(good).content());
  }

  private static Completion reference(Map<String, Object> request) {
    return Reference.of(request);
  }

  private static Completion sameOnBoth(Map<String, Object> request) {
    Completion answer = split.complete(request).join();
    assertThat(answer.content()).isEqualTo(reference(request).content());
    assertThat(answer.servedBy("prefill")).isNotEmpty();
    return answer;
  }

  private static int startOfSecondToken(Completion answer) {
    JsonNode offsets = answer.body().requiredAt("/choices/0/logprobs/text_offset");
    int start = offsets.required(1).asInt() - offsets.required(0).asInt();
    return start < answer.text().length() ? start : 0;
  }

  private static long bytesMoved() {
    return split.links().stream().mapToLong(link -> link.required("bytes").asLong()).sum();
  }

  private static void warmPrefillNode(int[] prompt) throws Exception {
    if (prompt.length > 0) {
      assertThat(toNode("prefill", LeaseRoutes.LEND, lendOrder(prompt, 1)).body())
          .contains("LENGTH");
    }
  }

  private static void warmDecodeNode(int[] prompt) {
    if (prompt.length > 0) {
      String id = split.nodes("decode").getFirst().required("id").asString();
      DecodeOrder order = new DecodeOrder(id, generation(prompt, 1), null);
      assertThat(toNode("decode", Wire.GENERATE, order).body()).contains("LENGTH");
    }
  }

  private static LendOrder lendOrder(int[] prompt, int maxTokens) throws Exception {
    HttpRequest get = Cluster.request(nodeUrl("prefill", LeaseRoutes.CARD)).build();
    LenderCard card =
        Wire.JSON.readValue(
            Cluster.HTTP.send(get, BodyHandlers.ofString()).body(), LenderCard.class);
    return new LendOrder(card.id(), card.fingerprint(), generation(prompt, maxTokens));
  }

  private static Generation generation(int[] prompt, int maxTokens) {
    return new Generation(
        new AttemptId("warm", 0), prompt, maxTokens, new int[0], Sampling.GREEDY, null);
  }

  private static HttpResponse<String> toNode(String role, String route, Object message) {
    return Cluster.HTTP
        .sendAsync(Cluster.json(nodeUrl(role, route), message), BodyHandlers.ofString())
        .join();
  }

  private static URI nodeUrl(String role, String route) {
    return URI.create(split.nodes(role).getFirst().required("url").asString()).resolve(route);
  }
}
