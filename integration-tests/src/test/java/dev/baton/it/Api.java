package dev.baton.it;

import dev.baton.protocol.Wire;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** How each conversational API spells the same things. {@code %s} stands for a schema. */
enum Api {
  CHAT(
      "/v1/chat/completions",
      "messages",
      "{'max_tokens':200,'stream_options':{'include_usage':true}}",
      "{'tools':[{'type':'function','function':{'name':'f','parameters':%s}}],'tool_choice':'required','parallel_tool_calls':false}",
      "{'response_format':{'type':'json_schema','json_schema':{'name':'n','schema':%s}}}"),
  RESPONSES(
      "/v1/responses",
      "input",
      "{'max_output_tokens':200}",
      "{'tools':[{'type':'function','name':'f','parameters':%s}],'tool_choice':'required','parallel_tool_calls':false}",
      "{'text':{'format':{'type':'json_schema','name':'n','schema':%s}}}"),
  MESSAGES(
      "/v1/messages",
      "messages",
      "{'max_tokens':200}",
      "{'tools':[{'name':'f','input_schema':%s}],'tool_choice':{'type':'any','disable_parallel_tool_use':true}}",
      "{'output_config':{'format':{'type':'json_schema','schema':%s}}}");

  record Usage(int prompt, int cached, int answer) {}

  final String route;
  private final String history;
  private final String common;
  private final String forcedCall;
  private final String format;

  Api(String route, String history, String common, String forcedCall, String format) {
    this.route = route;
    this.history = history;
    this.common = common;
    this.forcedCall = forcedCall;
    this.format = format;
  }

  /** A question whose answer is one call with these arguments, or else JSON of this schema. */
  ObjectNode request(boolean calls, String schema) {
    ObjectNode request = json(common).setAll(json((calls ? forcedCall : format).formatted(schema)));
    request.putArray(history).add(json("{'role':'user','content':'Hi'}"));
    return request;
  }

  /** The request, then its answer, and then the call's result or another question. */
  ObjectNode nextTurn(ObjectNode request, JsonNode answer) {
    ObjectNode next = request.deepCopy();
    ArrayNode turns = next.withArray(history);
    String call =
        switch (this) {
          case CHAT -> {
            turns.add(answer.at("/choices/0/message"));
            yield answer.at("/choices/0/message/tool_calls/0/id").asString("");
          }
          case RESPONSES -> {
            turns.addAll((ArrayNode) answer.get("output"));
            yield answer.at("/output/1/call_id").asString("");
          }
          case MESSAGES -> {
            turns.add(json("{'role':'assistant'}").set("content", answer.get("content")));
            yield answer.at("/content/1/id").asString("");
          }
        };
    String result =
        switch (this) {
          case CHAT -> "{'role':'tool','tool_call_id':'%s','content':'Done'}";
          case RESPONSES -> "{'type':'function_call_output','call_id':'%s','output':'Done'}";
          case MESSAGES ->
              "{'role':'user','content':[{'type':'tool_result','tool_use_id':'%s','content':'Done'}]}";
        };
    turns.add(json(call.isEmpty() ? "{'role':'user','content':'More'}" : result.formatted(call)));
    return next;
  }

  Usage usage(JsonNode answer) {
    JsonNode usage = answer.required("usage");
    return switch (this) {
      case CHAT ->
          new Usage(
              usage.required("prompt_tokens").asInt(),
              usage.requiredAt("/prompt_tokens_details/cached_tokens").asInt(),
              usage.required("completion_tokens").asInt());
      case RESPONSES ->
          new Usage(
              usage.required("input_tokens").asInt(),
              usage.requiredAt("/input_tokens_details/cached_tokens").asInt(),
              usage.required("output_tokens").asInt());
      case MESSAGES -> {
        int cached = usage.required("cache_read_input_tokens").asInt();
        yield new Usage(
            usage.required("input_tokens").asInt() + cached,
            cached,
            usage.required("output_tokens").asInt());
      }
    };
  }

  private static ObjectNode json(String text) {
    return (ObjectNode) Wire.JSON.readTree(text.replace('\'', '"'));
  }
}
