package dev.baton.router.request;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The fields of a chat or text completion that ask for tool calls or for JSON. */
public final class StructureFields {
  private static final JsonNode ANY_OBJECT = JsonMapper.shared().readTree("{\"type\":\"object\"}");

  private StructureFields() {}

  static ToolUse toolUse(Field body) {
    ToolUse use =
        ToolUse.auto(
            body.list("tools").stream().map(tool -> tool(function(tool))).toList(),
            !body.flag("parallel_tool_calls", true));
    return body.optional("tool_choice").map(choice -> chosen(use, choice)).orElse(use);
  }

  private static ToolUse chosen(ToolUse use, Field choice) {
    if (!choice.json().isObject()) {
      return use.inMode(choice);
    }
    if (!"allowed_tools".equals(choice.textOrNull("type"))) {
      return use.forced(function(choice).required("name"));
    }
    Field allowed = choice.required("allowed_tools");
    List<Field> names =
        allowed.required("tools").items().stream()
            .map(tool -> function(tool).required("name"))
            .toList();
    return use.among(names).inMode(allowed.required("mode"));
  }

  /** A function's definition, which the Responses API spells alike. */
  public static Tool tool(Field function) {
    return Tool.of(
        function.required("name"),
        function.optional("description"),
        function.optional("parameters"),
        function.flag("strict", false));
  }

  private static Field function(Field holder) {
    Optional<Field> type = holder.optional("type").filter(f -> !f.text().equals("function"));
    if (type.isPresent()) {
      throw type.get().unsupported("send \"function\"");
    }
    return holder.required("function");
  }

  static Structure.@Nullable Schema response(Field body) {
    return body.optional("response_format")
        .filter(format -> !format.members().isEmpty())
        .flatMap(format -> format(format, () -> format.required("json_schema")))
        .orElse(null);
  }

  /**
   * Empty for free text.
   *
   * @param holder the object that has {@code schema}, if the type is {@code json_schema}
   */
  public static Optional<Structure.Schema> format(Field format, Supplier<Field> holder) {
    Field type = format.required("type");
    return switch (type.text()) {
      case "text" -> Optional.empty();
      // Clients of llama.cpp put a schema beside this type.
      case "json_object" ->
          format
              .optional("schema")
              .map(Structure.Schema::of)
              .or(() -> Optional.of(new Structure.Schema(format.path(), ANY_OBJECT)));
      case "json_schema" -> Optional.of(Structure.Schema.of(holder.get().required("schema")));
      default -> throw type.unsupported("send text, json_object or json_schema");
    };
  }
}
