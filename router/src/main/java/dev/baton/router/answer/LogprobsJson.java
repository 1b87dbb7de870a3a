package dev.baton.router.answer;

import dev.baton.model.Vocabulary;
import dev.baton.protocol.Logprobs;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/** Log-probabilities in the shape of each endpoint. */
public record LogprobsJson(Vocabulary vocabulary, boolean tokensAsIds) {
  /** What OpenAI reports for an impossible token, since JSON has no infinity. */
  private static final float FLOOR = -9999;

  private static final HexFormat ESCAPED = HexFormat.of().withPrefix("\\x");

  public ObjectNode chat(List<Piece.Entry> entries) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    ArrayNode content = json.putArray("content");
    for (Piece.Entry token : entries) {
      Logprobs logprobs = of(token);
      ObjectNode entry = entry(token.id(), logprobs.chosen());
      ArrayNode top = entry.putArray("top_logprobs");
      logprobs.top().forEach(other -> top.add(entry(other.id(), other.logprob())));
      // As a tree it is many times larger, and a long answer's would fill the heap.
      content.addRawValue(new RawValue(entry.toString()));
    }
    return json.putNull("refusal");
  }

  ObjectNode completion(List<Piece.Entry> entries) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    ArrayNode tokens = json.putArray("tokens");
    ArrayNode chosen = json.putArray("token_logprobs");
    ArrayNode tops = json.putArray("top_logprobs");
    ArrayNode offsets = json.putArray("text_offset");
    for (Piece.Entry token : entries) {
      tokens.add(name(token.id()));
      offsets.add(token.offset());
      Logprobs logprobs = token.logprobs();
      if (logprobs == null) { // nothing comes before a prompt's first token
        chosen.addNull();
        tops.addNull();
      } else {
        chosen.add(finite(logprobs.chosen()));
        ObjectNode top = json.objectNode();
        logprobs.top().forEach(other -> putNew(top, other.id(), other.logprob()));
        putNew(top, token.id(), logprobs.chosen());
        tops.addRawValue(new RawValue(top.toString()));
      }
    }
    return json;
  }

  /**
   * vLLM's {@code prompt_logprobs}: for each token but the first, it and its alternatives by id.
   *
   * @param scores of every token but the first
   */
  ArrayNode prompt(int[] tokens, List<Logprobs> scores, int alternatives) {
    ArrayNode json = JsonNodeFactory.instance.arrayNode().addNull();
    for (int i = 1; i < tokens.length; i++) {
      Logprobs logprobs = scores.get(i - 1).limitedTo(alternatives);
      ObjectNode entries = json.objectNode();
      putRanked(entries, tokens[i], logprobs.chosen(), logprobs.rank());
      int rank = 0;
      for (Logprobs.Alternative other : logprobs.top()) {
        putRanked(entries, other.id(), other.logprob(), ++rank);
      }
      json.addRawValue(new RawValue(entries.toString()));
    }
    return json;
  }

  private void putRanked(ObjectNode entries, int id, float logprob, int rank) {
    ObjectNode entry = entries.putObject(Integer.toString(id));
    entry.put("logprob", finite(logprob)).put("rank", rank).put("decoded_token", text(id));
  }

  private ObjectNode entry(int id, float logprob) {
    ObjectNode entry = JsonNodeFactory.instance.objectNode();
    entry.put("token", name(id)).put("logprob", finite(logprob));
    ArrayNode bytes = entry.putArray("bytes");
    for (byte b : vocabulary.bytes(id)) {
      bytes.add(Byte.toUnsignedInt(b));
    }
    return entry;
  }

  /** Of two tokens with the same text the likelier, which comes first, keeps the key. */
  private void putNew(ObjectNode top, int id, float logprob) {
    top.putIfAbsent(name(id), top.numberNode(finite(logprob)));
  }

  private String name(int id) {
    return tokensAsIds ? "token_id:" + id : text(id);
  }

  private String text(int id) {
    byte[] bytes = vocabulary.bytes(id);
    String text = new String(bytes, StandardCharsets.UTF_8);
    boolean wholeCharacters = Arrays.equals(bytes, text.getBytes(StandardCharsets.UTF_8));
    return wholeCharacters ? text : "bytes:" + ESCAPED.formatHex(bytes);
  }

  private static Logprobs of(Piece.Entry token) {
    return Objects.requireNonNull(token.logprobs(), "the node sent no log-probabilities");
  }

  private static float finite(float logprob) {
    return logprob > FLOOR ? logprob : FLOOR;
  }
}
