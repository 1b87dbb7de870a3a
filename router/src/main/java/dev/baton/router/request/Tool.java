package dev.baton.router.request;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A function that a request offers.
 *
 * @param param what an error calls its name
 * @param strict whether its schema holds even when the model is free not to call
 * @param definition as a chat template takes it
 */
public record Tool(
    String param,
    String name,
    Structure.Schema parameters,
    boolean strict,
    Map<String, Object> definition) {

  /** Four times OpenAI's, since MCP servers prefix their tools' names. */
  private static final int MAX_NAME_LENGTH = 256;

  private static final JsonNode NO_ARGUMENTS = JsonMapper.shared().readTree("{\"const\":{}}");

  /**
   * The model sees the same text however a client orders or decorates a tool's outer keys, so that
   * neither throws away a conversation's cache.
   */
  public static Tool of(
      Field name, Optional<Field> description, Optional<Field> parameters, boolean strict) {
    if (name.text().isEmpty() || name.text().length() > MAX_NAME_LENGTH) {
      throw name.invalid("must have from 1 to %d characters".formatted(MAX_NAME_LENGTH));
    }
    Structure.Schema schema =
        parameters
            .map(Structure.Schema::of)
            .orElseGet(() -> new Structure.Schema(name.path(), NO_ARGUMENTS));
    Map<String, Object> function = new LinkedHashMap<>();
    function.put("name", name.text());
    description.ifPresent(given -> function.put("description", given.text()));
    parameters.ifPresent(given -> function.put("parameters", given.plain()));
    Map<String, Object> definition = new LinkedHashMap<>();
    definition.put("type", "function");
    definition.put("function", function);
    return new Tool(name.path(), name.text(), schema, strict, definition);
  }
}
