package dev.baton.text;

import dev.baton.text.reply.ArgumentTypes;
import dev.baton.text.reply.Delta;
import dev.baton.text.reply.Deltas;
import dev.baton.text.reply.ReasoningFormat;
import dev.baton.text.reply.ReplyFormat;
import dev.baton.text.reply.ReplyFormat.Binding;
import dev.baton.text.reply.ReplyReader;
import dev.baton.text.reply.Thinking;
import dev.baton.text.reply.ToolFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** What a client puts together from an answer. Each call is its name and its arguments. */
record Reading(
    String thought, String content, List<Map.Entry<String, String>> calls, boolean called) {
  static final JsonNode PARAMETERS =
      Tokenizers.json(
          """
          {'type': 'object', '$defs': {'flag': {'type': 'boolean'}}, 'properties': {
            'text': {'type': 'string'}, 'zip': {'type': 'string'}, 'count': {'type': 'integer'},
            'force': {'$ref': '#/$defs/flag'}, 'rows': {'type': 'array', 'items': {'type': 'object'}},
            'loop': {'$ref': '#/properties/loop'}, 'note': {'anyOf': [{'type': 'string'}, {'type': 'null'}]}}}
          """);

  /** With the tools {@code put}, which takes {@link #PARAMETERS}, and {@code now}. */
  static ReplyFormat format(ToolFormat calls, ReasoningFormat reasoning, Thinking thinking) {
    Map<String, ArgumentTypes> tools =
        Map.of("put", ArgumentTypes.in(PARAMETERS), "now", ArgumentTypes.UNKNOWN);
    return new ReplyFormat(reasoning, thinking, calls, tools, false, false, Binding.FREE);
  }

  static Reading of(ReplyFormat format, List<String> pieces, boolean whole) {
    ReplyReader reader = new ReplyReader(format);
    Deltas all = new Deltas();
    pieces.forEach(piece -> reader.accept(piece).forEach(all::add));
    reader.finish("", whole).forEach(all::add);
    StringBuilder thought = new StringBuilder();
    StringBuilder content = new StringBuilder();
    List<Map.Entry<String, String>> calls = new ArrayList<>();
    for (Delta delta : all.take()) {
      switch (delta) {
        case Delta.Reasoning(String text) -> thought.append(text);
        case Delta.Content(String text) -> content.append(text);
        case Delta.Call(int index, String name) -> calls.add(index, Map.entry(name, ""));
        case Delta.Arguments(int index, String text) ->
            calls.set(
                index, Map.entry(calls.get(index).getKey(), calls.get(index).getValue() + text));
      }
    }
    return new Reading(thought.toString(), content.toString(), calls, reader.hasCalled());
  }

  List<Map.Entry<String, JsonNode>> parsedCalls() {
    return calls.stream()
        .map(call -> Map.entry(call.getKey(), Models.JSON.readTree(call.getValue())))
        .toList();
  }
}
