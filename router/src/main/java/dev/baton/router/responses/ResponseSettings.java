package dev.baton.router.responses;

import dev.baton.router.request.ChatFields;
import dev.baton.router.request.Field;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * What writing a response needs of its request.
 *
 * @param repeated the request's fields that a response repeats, but for the next two
 * @param summarizes whether thoughts go where clients look for their summaries
 * @param topLogprobs null for no log-probabilities
 */
record ResponseSettings(
    Json repeated,
    Json instructions,
    Json tools,
    Map<String, ResponseTools.Target> targets,
    boolean stores,
    boolean summarizes,
    boolean encodesThoughts,
    @Nullable Integer topLogprobs) {

  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

  static ResponseSettings read(Field body, Map<String, ResponseTools.Target> targets) {
    Set<String> included =
        body.list("include").stream().map(Field::text).collect(Collectors.toSet());
    int alternatives = body.optional("top_logprobs").map(ChatFields::alternatives).orElse(0);
    boolean scores = alternatives > 0 || included.contains("message.output_text.logprobs");
    return new ResponseSettings(
        new Json(repeated(body)),
        new Json(body.optional("instructions").map(Field::json).orElse(JSON.nullNode())),
        new Json(tools(body)),
        targets,
        body.flag("store", true),
        body.optional("reasoning")
            .flatMap(reasoning -> reasoning.optional("summary"))
            .filter(summary -> !summary.text().equals("none"))
            .isPresent(),
        included.contains("reasoning.encrypted_content"),
        scores ? alternatives : null);
  }

  long heapBytes() {
    // The names in the targets take about as much again as the tools.
    return (long) repeated.size() + instructions.size() + 2L * tools.size();
  }

  private static ObjectNode repeated(Field body) {
    ObjectNode json = JSON.objectNode().put("background", false).put("store", true);
    json.put("parallel_tool_calls", true).put("tool_choice", "auto").put("top_logprobs", 0);
    json.put("truncation", "disabled").putObject("metadata");
    json.putObject("text").putObject("format").put("type", "text");
    List.of("max_output_tokens", "previous_response_id", "reasoning", "temperature", "top_p")
        .forEach(json::putNull);
    for (String name : List.copyOf(json.propertyNames())) {
      body.optional(name).ifPresent(given -> json.set(name, given.json()));
    }
    return json;
  }

  /** A response's function has two members that a request's may lack. */
  private static ArrayNode tools(Field body) {
    ArrayNode tools = JSON.arrayNode();
    for (Field given : body.list("tools")) {
      ObjectNode tool = tools.addObject().setAll(given.json().asObject());
      if (given.required("type").text().equals("function")) {
        tool.put("strict", given.flag("strict", false));
        tool.putIfAbsent("parameters", (JsonNode) JSON.nullNode());
      }
    }
    return tools;
  }
}
