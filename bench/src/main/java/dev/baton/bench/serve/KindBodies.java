package dev.baton.bench.serve;

import dev.baton.bench.kinds.RequestKind;
import dev.baton.bench.kinds.RequestKind.Form;
import dev.baton.bench.kinds.Subject;
import dev.baton.protocol.Adjustments;
import dev.baton.protocol.Wire;
import java.util.concurrent.ThreadLocalRandom;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes each kind of request. Every sampling field is set, so that no default of a model's is.
 *
 * @param padding the words that make a prompt without the tool as long as one with it
 */
record KindBodies(Completions completions, int padding) {
  private static final String QUESTION = "Make up twenty orders for a test of our shop.";

  /** Only a forced call has a tool: even a forbidden one may put a request under a grammar. */
  ObjectNode chat(RequestKind kind, int answerTokens, long seed) {
    ObjectNode body = sampled(kind, answerTokens).put("seed", seed).put("stream", true);
    body.putObject("stream_options").put("include_usage", true).put("continuous_usage_stats", true);
    String hint = kind.form() == Form.TOOL ? "" : RequestKind.SCHEMA + " the".repeat(padding);
    body.putArray("messages").addObject().put("role", "user").put("content", QUESTION + hint);
    switch (kind.form()) {
      case TEXT -> {}
      case TOOL -> {
        function(body.putArray("tools").addObject()).set("parameters", RequestKind.SCHEMA);
        function(body.putObject("tool_choice"));
      }
      case SCHEMA ->
          body.putObject("response_format")
              .put("type", "json_schema")
              .putObject("json_schema")
              .put("name", "orders")
              .set("schema", RequestKind.SCHEMA);
    }
    if (kind.logprobs() != null) {
      body.put("logprobs", true).put("top_logprobs", kind.logprobs());
    }
    return body;
  }

  /** Of a prompt that no cache holds. */
  ObjectNode completion(int promptTokens, boolean scored) {
    int[] words = completions.words();
    int[] prompt =
        ThreadLocalRandom.current()
            .ints(promptTokens, 0, words.length)
            .map(word -> words[word])
            .toArray();
    ObjectNode body = sampled(RequestKind.PLAIN, 1).putPOJO("prompt", prompt);
    if (scored) {
      body.put("echo", true).put("logprobs", Subject.PROMPT_LOGPROBS);
    }
    return body;
  }

  private ObjectNode sampled(RequestKind kind, int answerTokens) {
    Adjustments adjustments = kind.adjustments();
    return Wire.JSON
        .createObjectNode()
        .put("model", completions.model())
        .put("max_tokens", answerTokens)
        .put("ignore_eos", !kind.heedsStopTokens())
        .put("temperature", 1)
        .put("top_k", kind.topK())
        .put("top_p", kind.topP())
        .put("min_p", adjustments.minP())
        .put("min_tokens", Math.min(answerTokens, adjustments.minTokens()))
        .put("repetition_penalty", adjustments.repetitionPenalty())
        .put("presence_penalty", adjustments.presencePenalty())
        .put("frequency_penalty", adjustments.frequencyPenalty())
        .putPOJO("logit_bias", adjustments.logitBias());
  }

  private static ObjectNode function(ObjectNode tool) {
    return tool.put("type", "function").putObject("function").put("name", RequestKind.TOOL_NAME);
  }
}
