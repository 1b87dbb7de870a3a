package dev.baton.router.request;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What a request says of the form of its answer.
 *
 * @param tools those that the model may call
 * @param response what an answer without calls must match; null for free text
 */
public record Structure(
    List<Tool> tools, boolean mustCall, boolean oneCall, @Nullable Schema response) {

  Structure(ToolUse use, @Nullable Schema response) {
    this(use.allowed(), use.mustCall(), use.oneCall(), response);
  }

  /** Whether a schema must be enforced. */
  public boolean binds() {
    return mustCall || response != null || tools.stream().anyMatch(Tool::strict);
  }

  /**
   * A JSON schema as the client wrote it.
   *
   * @param param what an error calls it
   */
  public record Schema(String param, JsonNode json) {
    public static Schema of(Field field) {
      if (!field.json().isObject()) {
        throw field.mismatch("a JSON schema, as an object");
      }
      field.requireUnicode();
      return new Schema(field.path(), field.json());
    }
  }
}
