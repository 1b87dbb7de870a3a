package dev.baton.bench.soak;

import dev.baton.protocol.Wire;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A mix of seeded completions. They use token ids that every model has, and ask for
 * log-probabilities, in which one wrong bit of KV shows.
 */
final class Requests {

  static final int MAX_CHOICES = 3;

  private static final int OF_EACH_KIND = 3;
  private static final String SCHEMA =
      """
      {"type": "json_schema", "json_schema": {"name": "rows", "schema": {
        "type": "array", "minItems": 30, "maxItems": 40, "items": {"enum": ["left", 17, null]}}}}
      """;

  private Requests() {}

  static List<Map<String, Object>> draw(Random random) {
    List<Map<String, Object>> requests = new ArrayList<>();
    int[] shared = ids(random, 384);
    for (int i = 0; i < OF_EACH_KIND; i++) {
      int[] followUp =
          IntStream.concat(IntStream.of(shared), IntStream.of(ids(random, 40))).toArray();
      requests.add(request(random, ids(random, 8), Map.of("temperature", 0)));
      requests.add(request(random, ids(random, 700), Map.of()));
      requests.add(request(random, ids(random, 300), Map.of("max_tokens", i + 1)));
      requests.add(request(random, followUp, Map.of("top_p", 0.9)));
      requests.add(request(random, ids(random, 260), Map.of("n", MAX_CHOICES, "max_tokens", 100)));
      requests.add(
          request(
              random,
              ids(random, 260),
              Map.of("frequency_penalty", 0.5, "repetition_penalty", 1.2)));
      requests.add(
          request(random, ids(random, 20), Map.of("echo", true, "stop", List.of("ee", "st "))));
      requests.add(
          request(random, ids(random, 260), Map.of("response_format", Wire.JSON.readTree(SCHEMA))));
    }
    return requests;
  }

  /** Thirty-two of its prompts fit in a pool, so that they all start at once. */
  static Map<String, Object> longAnswer(Random random) {
    return request(random, Arrays.copyOf(ids(random, 8), 8), Map.of("max_tokens", 1000));
  }

  private static Map<String, Object> request(
      Random random, int[] prompt, Map<String, Object> fields) {
    Map<String, Object> request = new HashMap<>();
    request.putAll(
        Map.of("prompt", prompt, "max_tokens", random.nextInt(100, 500), "ignore_eos", true));
    request.putAll(Map.of("temperature", 1, "seed", random.nextInt(1 << 30), "logprobs", 1));
    request.putAll(fields);
    return request;
  }

  /** At least so many, and up to 63 more, so that prompts end anywhere in a block. */
  private static int[] ids(Random random, int least) {
    return random.ints(least + random.nextInt(64), 20, 256).toArray();
  }
}
