package dev.baton.router.responses;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A response, in parts that the turns of a conversation mostly have in common.
 *
 * @param head all of its other fields
 * @param input the whole conversation before it, with no reference left
 */
record Response(Json head, Json instructions, Json tools, List<Json> input, List<Json> output) {
  ObjectNode json() {
    ObjectNode json = head.parse().asObject();
    json.putRawValue("instructions", instructions.raw()).putRawValue("tools", tools.raw());
    ArrayNode items = json.putArray("output");
    output.forEach(item -> items.addRawValue(item.raw()));
    return json;
  }

  Stream<Json> parts() {
    return Stream.of(List.of(head, instructions, tools), input, output).flatMap(List::stream);
  }

  Response mapParts(UnaryOperator<Json> change) {
    return new Response(
        change.apply(head),
        change.apply(instructions),
        change.apply(tools),
        input.stream().map(change).toList(),
        output.stream().map(change).toList());
  }
}
