package dev.baton.router.request;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The fields of a request that ask for tool calls or for JSON. */
final class StructureFields {
  /** Four times OpenAI's, since MCP servers prefix their tools' names. */
  private static final int MAX_NAME_LENGTH = 256;

  private static final JsonNode ANY_OBJECT = JsonMapper.shared().readTree("{\"type\":\"object\"}");
  private static final JsonNode NO_ARGUMENTS = JsonMapper.shared().readTree("{\"const\":{}}");

  private StructureFields() {}

  static Structure read(Endpoint endpoint, Field body) {
    List<Structure.Tool> tools = tools(body);
    if (endpoint == Endpoint.COMPLETIONS && !tools.isEmpty()) {
      throw body.required("tools").unsupported("only /v1/chat/completions can call tools");
    }
    Structure.Schema response =
        body.optional("response_format").flatMap(StructureFields::response).orElse(null);
    boolean oneCall = !body.flag("parallel_tool_calls", true);
    Field choice = body.optional("tool_choice").orElse(null);
    if (choice == null) {
      return new Structure(tools, false, oneCall, response);
    }
    if (choice.json().isObject()) {
      return new Structure(List.of(named(choice, tools)), true, true, response);
    }
    boolean mustCall =
        switch (choice.text()) {
          case "none", "auto" -> false;
          case "required" -> true;
          default -> throw choice.mismatch("none, auto, required or a function");
        };
    if (mustCall && tools.isEmpty()) {
      throw choice.invalid("asks for a call, and 'tools' is empty");
    }
    return new Structure(tools, mustCall, oneCall, response);
  }

  /** The tools as a chat template takes them. A model that may call none is shown none. */
  static List<Map<String, Object>> shown(Field body) {
    List<Map<String, Object>> shown = new ArrayList<>();
    for (Field tool : offered(body)) {
      Map<String, Object> members = tool.members();
      members.put("function", function(tool).members());
      shown.add(members);
    }
    return shown;
  }

  private static List<Field> offered(Field body) {
    boolean none =
        body.optional("tool_choice").filter(f -> f.json().asString("").equals("none")).isPresent();
    return none ? List.of() : body.optional("tools").map(Field::items).orElse(List.of());
  }

  private static List<Structure.Tool> tools(Field body) {
    Map<String, Structure.Tool> tools = new LinkedHashMap<>();
    for (Field tool : offered(body)) {
      Field function = function(tool);
      Field name = function.required("name");
      if (name.text().isEmpty() || name.text().length() > MAX_NAME_LENGTH) {
        throw name.invalid("must have from 1 to %d characters".formatted(MAX_NAME_LENGTH));
      }
      Structure.Schema parameters =
          function
              .optional("parameters")
              .map(StructureFields::schema)
              .orElse(new Structure.Schema(function.path(), NO_ARGUMENTS));
      boolean strict = function.flag("strict", false);
      if (tools.put(name.text(), new Structure.Tool(name.text(), parameters, strict)) != null) {
        throw name.invalid("is also the name of an earlier tool");
      }
    }
    return List.copyOf(tools.values());
  }

  private static Field function(Field holder) {
    Optional<Field> type = holder.optional("type").filter(f -> !f.text().equals("function"));
    if (type.isPresent()) {
      throw type.get().unsupported("send \"function\"");
    }
    return holder.required("function");
  }

  private static Structure.Tool named(Field choice, List<Structure.Tool> tools) {
    Field name = function(choice).required("name");
    return tools.stream()
        .filter(tool -> tool.name().equals(name.text()))
        .findFirst()
        .orElseThrow(() -> name.mismatch("the name of one of 'tools'"));
  }

  private static Optional<Structure.Schema> response(Field format) {
    if (format.members().isEmpty()) {
      return Optional.empty();
    }
    Field type = format.required("type");
    return switch (type.text()) {
      case "text" -> Optional.empty();
      // Clients of llama.cpp put a schema beside this type.
      case "json_object" ->
          format
              .optional("schema")
              .map(StructureFields::schema)
              .or(() -> Optional.of(new Structure.Schema(format.path(), ANY_OBJECT)));
      case "json_schema" -> Optional.of(schema(format.required("json_schema").required("schema")));
      default -> throw type.unsupported("send text, json_object or json_schema");
    };
  }

  private static Structure.Schema schema(Field field) {
    if (!field.json().isObject()) {
      throw field.mismatch("a JSON schema, as an object");
    }
    field.requireUnicode();
    return new Structure.Schema(field.path(), field.json());
  }
}
