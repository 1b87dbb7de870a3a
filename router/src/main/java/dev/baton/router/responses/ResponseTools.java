package dev.baton.router.responses;

import dev.baton.router.request.Field;
import dev.baton.router.request.Tool;
import dev.baton.router.request.ToolUse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * A request's tools, which the model sees as plain functions. A custom tool is a function of one
 * string, and a tool in a namespace has that before its name.
 */
final class ResponseTools {
  /** The one argument of a custom tool. */
  static final String INPUT = "input";

  /** A function, as its client knows it. */
  record Target(String name, @Nullable String namespace, boolean isCustom) {}

  private final List<Tool> functions = new ArrayList<>();
  private final Map<String, Target> targets = new HashMap<>();

  ResponseTools(Field body) {
    for (Field tool : body.list("tools")) {
      if (tool.required("type").text().equals("namespace")) {
        tool.required("tools").items().forEach(member -> add(member, tool));
      } else {
        add(tool, null);
      }
    }
  }

  /** By the name that the model sees. */
  Map<String, Target> targets() {
    return targets;
  }

  ToolUse use(Field body) {
    ToolUse use = ToolUse.auto(functions, !body.flag("parallel_tool_calls", true));
    Field choice = body.optional("tool_choice").orElse(null);
    if (choice == null || !choice.json().isObject()) {
      return choice == null ? use : use.inMode(choice);
    }
    Field type = choice.required("type");
    return switch (type.text()) {
      case "function", "custom" -> use.forced(nameIn(choice));
      case "allowed_tools" ->
          use.among(choice.required("tools").items().stream().map(ResponseTools::nameIn).toList())
              .inMode(choice.required("mode"));
      default -> throw type.unsupported("send function, custom or allowed_tools");
    };
  }

  /** Of a call, or of a tool that is chosen. */
  static String functionName(Field holder) {
    return nameIn(holder).text();
  }

  private static Field nameIn(Field holder) {
    return qualified(holder.required("name"), holder.textOrNull("namespace"));
  }

  private static Field qualified(Field name, @Nullable String namespace) {
    return namespace == null
        ? name
        : new Field(
            name.path(), JsonNodeFactory.instance.stringNode(namespace + "__" + name.text()));
  }

  private void add(Field tool, @Nullable Field group) {
    String namespace = group == null ? null : group.required("name").text();
    Field type = tool.required("type");
    boolean isCustom = type.text().equals("custom");
    if (!isCustom && !type.text().equals("function")) {
      throw type.unsupported("Baton runs no tool itself, so send function or custom tools");
    }
    Field name = tool.required("name");
    Tool function =
        Tool.of(
            qualified(name, namespace),
            description(tool, group),
            isCustom ? Optional.of(oneString(tool)) : tool.optional("parameters"),
            isCustom || tool.flag("strict", false));
    functions.add(function);
    targets.put(function.name(), new Target(name.text(), namespace, isCustom));
  }

  /** A namespace's description comes before each of its tools' own. */
  private static Optional<Field> description(Field tool, @Nullable Field group) {
    return Stream.concat(Stream.ofNullable(group), Stream.of(tool))
        .flatMap(holder -> holder.optional("description").stream())
        .reduce((outer, own) ->
            new Field(
                own.path(), JsonNodeFactory.instance.stringNode(outer.text() + "\n" + own.text())));
  }

  private static Field oneString(Field tool) {
    ObjectNode schema = JsonNodeFactory.instance.objectNode().put("type", "object");
    ObjectNode input = schema.putObject("properties").putObject(INPUT).put("type", "string");
    schema.put("additionalProperties", false).putArray("required").add(INPUT);
    tool.optional("format")
        .filter(format -> !format.required("type").text().equals("text"))
        .ifPresent(format -> {
          if (!format.required("syntax").text().equals("regex")) {
            throw format.required("syntax").unsupported("only a regex can be enforced");
          }
          input.put("pattern", "^(?:" + format.required("definition").text() + ")$");
        });
    return new Field(tool.path() + ".format", schema);
  }
}
