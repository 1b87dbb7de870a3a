package dev.baton.bench.kinds;

import dev.baton.protocol.Adjustments;
import dev.baton.protocol.Wire;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a request asks for beyond a draw at temperature 1. */
public record RequestKind(
    String name,
    int topK,
    float topP,
    Adjustments adjustments,
    @Nullable Integer logprobs,
    Form form) {

  /** What the answer must be: any text, a document of {@link #SCHEMA}, or a call that has one. */
  public enum Form {
    TEXT,
    SCHEMA,
    TOOL
  }

  public static final String TOOL_NAME = "record_orders";

  /**
   * Its list is too long for any answer to finish, and its strings are bounded, so that even random
   * weights pass through every field.
   */
  public static final JsonNode SCHEMA =
      Wire.JSON.readTree(RequestKind.class.getResourceAsStream("orders.schema.json"));

  /** No document of {@link #SCHEMA} is shorter. */
  public static final int MAX_ANSWER_TOKENS = 512;

  public static final RequestKind PLAIN = held("plain", Form.TEXT);
  public static final RequestKind FORCED_TOOL = held("forced tool", Form.TOOL);

  private static final int BIASED_TOKENS = 100;

  /** Each penalty comes with the truncation that models' own defaults give it. */
  static List<RequestKind> all() {
    Map<Integer, Float> bias =
        IntStream.range(0, BIASED_TOKENS)
            .boxed()
            .collect(Collectors.toMap(id -> id, id -> id % 2 == 0 ? 1f : -100f));
    return List.of(
        PLAIN,
        sampled("top_k and top_p", 20, 0.8f, Adjustments.NONE),
        sampled("repetition_penalty", 20, 0.8f, new Adjustments(0, 0, 1.05f, Map.of(), 0, 0)),
        sampled("presence_penalty", 0, 0.95f, new Adjustments(1.5f, 0, 1, Map.of(), 0, 0)),
        sampled("frequency_penalty", 0, 1, new Adjustments(0, 0.5f, 1, Map.of(), 0, 0)),
        sampled("min_p", 0, 1, new Adjustments(0, 0, 1, Map.of(), 0.05f, 0)),
        sampled("logit_bias", 0, 1, new Adjustments(0, 0, 1, bias, 0, 0)),
        sampled("min_tokens", 0, 1, new Adjustments(0, 0, 1, Map.of(), 0, MAX_ANSWER_TOKENS)),
        new RequestKind("5 logprobs", 0, 1, Adjustments.NONE, 5, Form.TEXT),
        held("schema", Form.SCHEMA),
        FORCED_TOOL);
  }

  /** The others ignore stop tokens, so that no answer ends early. */
  public boolean heedsStopTokens() {
    return adjustments.minTokens() > 0 || form != Form.TEXT;
  }

  private static RequestKind sampled(String name, int topK, float topP, Adjustments adjustments) {
    return new RequestKind(name, topK, topP, adjustments, null, Form.TEXT);
  }

  private static RequestKind held(String name, Form form) {
    return new RequestKind(name, 0, 1, Adjustments.NONE, null, form);
  }
}
