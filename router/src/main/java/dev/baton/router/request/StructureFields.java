package dev.baton.router.request;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The fields of a chat or text completion that ask for tool calls or for JSON. */
public final class StructureFields {
  private StructureFields() {}

  static ToolUse toolUse(Field body) {
    ToolUse use =
        ToolUse.auto(
            body.list("tools").stream().map(tool -> tool(function(tool))).toList(),
            !body.flag("parallel_tool_calls", true));
    return body.optional("tool_choice").map(choice -> chosen(use, choice)).orElse(use);
  }

  /** Gateways such as LiteLLM forward the shapes of the Responses and Messages APIs too. */
  private static ToolUse chosen(ToolUse use, Field choice) {
    if (!choice.json().isObject()) {
      return use.inMode(choice);
    }
    Field type = choice.optional("type").orElse(null);
    if (type == null) {
      return use.forced(nameIn(choice));
    }
    return switch (type.text()) {
      case "function", "tool" -> use.forced(nameIn(choice));
      case "allowed_tools" -> allowed(use, choice.optional("allowed_tools").orElse(choice));
      case "auto", "none", "required", "any" -> use.inMode(type);
      default -> throw type.unsupported("send function or allowed_tools");
    };
  }

  private static ToolUse allowed(ToolUse use, Field allowed) {
    List<Field> tools = allowed.required("tools").items();
    return use.among(tools.stream().map(StructureFields::nameIn).toList())
        .inMode(allowed.required("mode"));
  }

  private static Field nameIn(Field reference) {
    return reference.optional("name").orElseGet(() -> function(reference).required("name"));
  }

  private static Tool tool(Field function) {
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
        .flatMap(format -> format(format, () -> schemaHolder(format)))
        .orElse(null);
  }

  /** SGLang also takes the schema beside the type. */
  private static Field schemaHolder(Field format) {
    boolean flat =
        format.optional("json_schema").isEmpty() && format.optional("schema").isPresent();
    return flat ? format : format.required("json_schema");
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
              .or(() -> Optional.of(Structure.Schema.anyObject(format)));
      case "json_schema" -> Optional.of(Structure.Schema.of(holder.get().required("schema")));
      default -> throw type.unsupported("send text, json_object or json_schema");
    };
  }
}
