package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Wire;
import java.net.http.HttpHeaders;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import tools.jackson.databind.JsonNode;

/** A successful unstreamed answer. */
record Completion(JsonNode body, HttpHeaders headers) {
  static Completion of(HttpResponse<String> response) {
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return new Completion(Wire.JSON.readTree(response.body()), response.headers());
  }

  /** A seeded request with log-probabilities, in which one wrong bit of KV shows. */
  static Map<String, Object> request(int[] prompt, int maxTokens) {
    return new HashMap<>(
        Map.of(
            "prompt",
            prompt,
            "max_tokens",
            maxTokens,
            "temperature",
            1,
            "seed",
            11,
            "logprobs",
            3,
            "ignore_eos",
            true,
            "return_tokens_as_token_ids",
            true));
  }

  /** Ids that every test model has. */
  static int[] prompt(long seed, int length) {
    return new Random(seed).ints(length, 20, 256).toArray();
  }

  /** All that must not depend on where the answer was computed. */
  List<JsonNode> content() {
    return List.of(body.required("choices"), body.requiredAt("/usage/completion_tokens"));
  }

  List<Integer> tokens() {
    return body.requiredAt("/choices/0/logprobs/tokens")
        .valueStream()
        .map(token -> Integer.valueOf(token.asString().substring("token_id:".length())))
        .toList();
  }

  String text() {
    return body.requiredAt("/choices/0/text").asString();
  }

  String finishReason() {
    return body.requiredAt("/choices/0/finish_reason").asString();
  }

  int cachedTokens() {
    return body.requiredAt("/usage/prompt_tokens_details/cached_tokens").asInt();
  }

  String servedBy(String role) {
    return headers.firstValue("x-baton-" + role).orElse("");
  }
}
