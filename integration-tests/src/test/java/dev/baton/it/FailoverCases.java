package dev.baton.it;

import static dev.baton.it.Completion.prompt;
import static dev.baton.it.Completion.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.awaitility.Awaitility.await;

import dev.baton.bench.soak.Answer;
import dev.baton.bench.soak.Case;
import dev.baton.bench.soak.Reception;
import dev.baton.protocol.NodeState;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Nodes that go while a stream is at a chosen token. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class FailoverCases {
  /** The request's node is killed when each of its choices has got so many tokens. */
  private record Cut(int tokens, Map<String, Object> request) {}

  private static final Map<String, Object> NOTE =
      Map.of(
          "type",
          "object",
          "properties",
          Map.of("text", Map.of("type", "string", "pattern", "^[a-z]{90}$")),
          "required",
          List.of("text"),
          "additionalProperties",
          false);

  private final TappedCluster rig;

  FailoverCases(TappedCluster rig) {
    this.rig = rig;
  }

  static Map<String, Object> schema(Map<String, Object> schema) {
    return Map.of("type", "json_schema", "json_schema", Map.of("name", "note", "schema", schema));
  }

  @Test
  void everyKindOfAnswerGoesOnAsTheReferenceWhenItsDecodeNodeIsKilled() throws IOException {
    String letters = Reference.of(letters(Map.of())).text();
    Map<String, Cut> cuts = new LinkedHashMap<>();
    cuts.put("before the first token", new Cut(0, completion(Map.of())));
    cuts.put("after the prefill node's token", new Cut(1, completion(Map.of())));
    cuts.put(
        "with penalties",
        new Cut(10, completion(Map.of("frequency_penalty", 1, "repetition_penalty", 1.5))));
    cuts.put("in a stop string", new Cut(10, letters(Map.of("stop", letters.substring(7, 14)))));
    cuts.put(
        "in a near miss", new Cut(10, letters(Map.of("stop", letters.substring(7, 14) + "!"))));
    cuts.put("in a schema", new Cut(20, completion(Map.of("response_format", schema(NOTE)))));
    cuts.put("in a tool's name", new Cut(10, toolCall()));
    cuts.put("in a tool's arguments", new Cut(45, toolCall()));
    cuts.put("in three choices", new Cut(10, completion(Map.of("n", 3))));
    Map<String, Reception> streams = new HashMap<>();
    cuts.forEach((name, cut) -> streams.put(name, streamUpTo(cut)));
    rig.router.command(rig.spare, "uncordon");
    double retries = rig.router.metric("baton_retries_total{cause=\"node\"}");

    rig.kill(rig.decode);

    cuts.forEach((name, cut) ->
        assertThatCode(
                () -> Reference.assertSame(streams.get(name), Reference.streamed(cut.request())))
            .as(() -> name + ", after " + rig.router.get("/admin/requests").body())
            .doesNotThrowAnyException());
    assertThat(rig.router.metric("baton_retries_total{cause=\"node\"}"))
        .isGreaterThanOrEqualTo(retries + cuts.size() + 2);
    assertThat(lastEvent(streams.get("in a stop string"))).contains("\"finish_reason\":\"stop\"");
    assertThat(lastEvent(streams.get("in a near miss"))).contains("\"finish_reason\":\"length\"");
    assertThat(lastEvent(streams.get("in a schema"))).contains("\"finish_reason\":\"stop\"");
    assertThat(lastEvent(streams.get("in a tool's arguments")))
        .contains("\"finish_reason\":\"tool_calls\"");
  }

  @Test
  void aPrefillNodeThatGetsSigtermLeavesOnlyAfterItsLeaseHasSettled() throws InterruptedException {
    Case expected = Reference.streamed(request(prompt(501, 600), 20));
    double retries = rig.router.metric("baton_retries_total");
    Reception stream;
    try (Tap.Hold hold = rig.tap(rig.prefill).holdAfter(1, "lent")) {
      stream = rig.router.stream(expected.request());
      hold.awaitStreams(1);

      rig.prefill.terminate();

      await() // an idle node would be gone in a second
          .during(Duration.ofSeconds(2))
          .atMost(Cluster.PATIENCE)
          .until(
              rig.prefill::status,
              node -> node.state() == NodeState.DRAINING && node.leases() == 1);
    }
    Reference.assertSame(stream, expected);
    assertThat(rig.router.metric("baton_retries_total")).isEqualTo(retries);
    assertThat(rig.prefill.exitStatus()).isEqualTo(NodeProcess.ENDED_BY_SIGTERM);
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void withNoNodeLeftAnAnswerEndsInAnErrorAndNeverInAFalseStop() throws IOException {
    Cut cut = new Cut(10, completion(Map.of()));
    Reception stream = streamUpTo(cut);
    Tap.Hold hold = rig.tap(rig.decode).holdAfter(cut.tokens(), "token");
    CompletableFuture<HttpResponse<String>> unstreamed =
        rig.router.post("/v1/completions", cut.request());
    hold.awaitStreams(1);
    await().atMost(Cluster.PATIENCE).until(() -> stream.events() == cut.tokens());

    rig.kill(rig.spare);
    rig.kill(rig.decode);

    Answer answer = stream.await(Cluster.PATIENCE);
    assertThat(answer.failure()).startsWith("{\"error\":").contains("no decode node is available");
    assertThat(answer.strayFrom(Reference.streamed(cut.request()).reference())).isEmpty();
    assertThat(answer.choices().get(0))
        .hasSize(cut.tokens())
        .allMatch(event -> event.contains("\"finish_reason\":null"));
    assertThat(unstreamed.join().statusCode()).isEqualTo(503);
    assertThat(rig.router.get("/health").statusCode()).isEqualTo(503);
  }

  /** The hold is never released, so all later tokens of that attempt are lost with its node. */
  private Reception streamUpTo(Cut cut) {
    Tap.Hold hold = rig.tap(rig.decode).holdAfter(cut.tokens(), "token");
    Reception stream = rig.router.stream(cut.request());
    hold.awaitStreams((int) cut.request().getOrDefault("n", 1));
    return stream;
  }

  private static String lastEvent(Reception stream) {
    return stream.await(Cluster.PATIENCE).choices().get(0).getLast();
  }

  private static Map<String, Object> completion(Map<String, Object> fields) {
    Map<String, Object> request = request(prompt(500, 20), 120);
    request.putAll(fields);
    return request;
  }

  /** Each token is one letter, so a place in the text is a place in the stream. */
  private static Map<String, Object> letters(Map<String, Object> fields) {
    int letterA = 64;
    Map<String, Object> request = completion(fields);
    request.put(
        "logit_bias",
        IntStream.range(letterA, letterA + 26)
            .boxed()
            .collect(Collectors.toMap(String::valueOf, _ -> 100)));
    return request;
  }

  private static Map<String, Object> toolCall() {
    Map<String, Object> function = new TreeMap<>(Map.of("name", "take_a_note", "parameters", NOTE));
    return Map.of(
        "messages",
        List.of(Map.of("role", "user", "content", "Hi")),
        "tools",
        List.of(Map.of("type", "function", "function", function)),
        "tool_choice",
        "required",
        "seed",
        5,
        "logprobs",
        true);
  }
}
