package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Seeded requests of many lengths and kinds, each with log-probabilities. */
record MixedRequests(List<Map<String, Object>> bodies) {
  static final int SHORTEST_ANSWER = 24;

  /** One prompt in eight is long, up to {@code longest} tokens. */
  static MixedRequests of(int count, int longest) {
    Random random = new Random(1);
    List<Map<String, Object>> bodies = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int length = i % 8 == 0 ? longest * (count - i) / count : 1 + random.nextInt(longest / 12);
      Map<String, Object> body =
          Completion.request(Completion.prompt(i, length), SHORTEST_ANSWER + random.nextInt(40));
      body.put("seed", i);
      body.putAll(kind(i));
      bodies.add(body);
    }
    return new MixedRequests(bodies);
  }

  private static Map<String, Object> kind(int index) {
    return switch (index % 7) {
      case 0, 1 -> Map.of("temperature", 0);
      case 2 -> Map.of("top_k", 40, "top_p", 0.9, "repetition_penalty", 1.2);
      case 3 -> Map.of("min_p", 0.5, "presence_penalty", 1);
      case 4 -> Map.of("temperature", 0, "logit_bias", Map.of("70", 100, "71", 100)); // guessable
      case 5 -> Map.of("echo", true);
      default -> Map.of();
    };
  }

  /** No node has any of these in its cache. */
  MixedRequests uncached() {
    return with("cache_salt", UUID.randomUUID().toString());
  }

  MixedRequests with(String field, Object value) {
    List<Map<String, Object>> copies = new ArrayList<>();
    bodies.forEach(body -> copies.add(new HashMap<>(body)));
    copies.forEach(body -> body.put(field, value));
    return new MixedRequests(copies);
  }

  MixedRequests first(int count) {
    return new MixedRequests(bodies.subList(0, count));
  }

  List<Completion> oneByOne(Cluster router) {
    return bodies.stream().map(body -> router.complete(body).join()).toList();
  }

  CompletableFuture<List<Completion>> together(Cluster router) {
    List<CompletableFuture<Completion>> answers = bodies.stream().map(router::complete).toList();
    return CompletableFuture.allOf(answers.toArray(CompletableFuture[]::new))
        .thenApply(_ -> answers.stream().map(CompletableFuture::join).toList());
  }

  static void assertSameBits(List<Completion> actual, List<Completion> expected) {
    List<String> differences =
        IntStream.range(0, expected.size())
            .filter(i -> !actual.get(i).content().equals(expected.get(i).content()))
            .mapToObj(i -> "#" + i + " " + difference(actual.get(i), expected.get(i)))
            .toList();
    assertThat(differences).as("%d of %d differ", differences.size(), expected.size()).isEmpty();
  }

  private static String difference(Completion actual, Completion expected) {
    JsonNode got = actual.body().at("/choices/0/logprobs/top_logprobs");
    JsonNode due = expected.body().at("/choices/0/logprobs/top_logprobs");
    return "(prompt of %s) from entry %d"
        .formatted(
            expected.body().at("/usage/prompt_tokens"),
            IntStream.range(0, due.size()).takeWhile(i -> due.get(i).equals(got.get(i))).count());
  }
}
