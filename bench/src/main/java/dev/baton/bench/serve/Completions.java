package dev.baton.bench.serve;

import dev.baton.bench.load.Request;
import dev.baton.protocol.Wire;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Writes requests whose lengths are exact on any server: the prompt is token ids, and the answer
 * ignores the end-of-text token.
 *
 * @param words the token ids that prompts are drawn from
 */
record Completions(String model, int[] words) {
  static final String ROUTE = "/v1/completions";

  /**
   * Ids from a whole vocabulary draw answers with broken characters and special tokens, for which
   * servers send no event. Plain words draw plain words.
   */
  private static final String WORDS =
      """
      the of and to in is that for it as was with be by on not he this are or his from at which but \
      have an they you were her she there been one all we their has would when if so no will more \
      out up into do any your what some can only other new time could about than then them these \
      two may first like now my such over our man even most made after also did many before must \
      through back years where much way well down should because each just those people how too \
      little good very make world still own see work long here between both life under never day\
      """;

  /**
   * For a server that does not tokenize: past the bytes and special tokens of most vocabularies.
   */
  private static final int[] GUESSED_WORDS = IntStream.range(1000, 2000).toArray();

  /** With no model named, it takes the first that the server lists. */
  static Completions of(Server server, @Nullable String named) throws IOException {
    String model = named != null ? named : firstModel(server);
    return new Completions(model, words(server, model));
  }

  byte[] body(Request request, long salt) {
    return body(
        request,
        salt,
        Map.of(
            "max_tokens",
            request.outputTokens(),
            "ignore_eos",
            true,
            "temperature",
            0,
            "repetition_penalty", // which a model's own defaults would add to greedy answers too
            1,
            "presence_penalty",
            0,
            "frequency_penalty",
            0,
            "stream",
            true,
            "stream_options",
            Map.of("include_usage", true)));
  }

  byte[] scoring(Request request, long salt) {
    return body(request, salt, Map.of("max_tokens", 0, "echo", true, "logprobs", 0));
  }

  private byte[] body(Request request, long salt, Map<String, Object> fields) {
    Map<String, Object> body = new HashMap<>(fields);
    body.put("model", model);
    body.put(
        "prompt",
        Arrays.stream(request.prompt(words.length, salt)).map(word -> words[word]).toArray());
    return Wire.JSON.writeValueAsBytes(body);
  }

  private static String firstModel(Server server) throws IOException {
    JsonNode id;
    try {
      id = server.ask("/v1/models", null).at("/data/0/id");
    } catch (IOException e) {
      throw new IOException("%s/v1/models: %s".formatted(server.url(), Server.cause(e)), e);
    }
    if (!id.isString()) {
      throw new IOException(server.url() + "/v1/models lists no model; name one with --model");
    }
    return id.asString();
  }

  /** Baton and vLLM read the prompt, and llama.cpp the content. */
  private static int[] words(Server server, String model) {
    byte[] body =
        Wire.JSON.writeValueAsBytes(
            Map.of("model", model, "prompt", WORDS, "content", WORDS, "add_special_tokens", false));
    try {
      int[] ids =
          server
              .ask("/tokenize", body)
              .path("tokens")
              .valueStream()
              .filter(JsonNode::isInt)
              .mapToInt(JsonNode::intValue)
              .distinct()
              .toArray();
      return ids.length > 1 ? ids : GUESSED_WORDS;
    } catch (IOException _) {
      return GUESSED_WORDS;
    }
  }
}
