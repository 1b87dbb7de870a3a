package dev.baton.router.request;

import dev.baton.text.schema.GrammarBuilder;
import dev.baton.text.schema.GrammarBuilder.Part;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * What a request says of the form of its answer.
 *
 * @param tools those that the model may call
 * @param response what an answer without calls must match; null for free text
 */
public record Structure(
    List<Tool> tools, boolean mustCall, boolean oneCall, @Nullable Constraint response) {

  Structure(ToolUse use, @Nullable Constraint response) {
    this(use.allowed(), use.mustCall(), use.oneCall(), response);
  }

  /** Whether a schema or a constraint must be enforced. */
  public boolean binds() {
    return mustCall || response != null || tools.stream().anyMatch(Tool::strict);
  }

  /** What an answer's whole text must match. */
  public sealed interface Constraint {
    /** What an error calls it. */
    String param();

    Part compile(GrammarBuilder builder);
  }

  /** A JSON schema as the client wrote it. */
  public record Schema(String param, JsonNode json) implements Constraint {
    private static final JsonNode ANY_OBJECT =
        JsonMapper.shared().readTree("{\"type\":\"object\"}");

    public static Schema of(Field field) {
      if (!field.json().isObject()) {
        throw field.mismatch("a JSON schema, as an object");
      }
      return new Schema(field.path(), JsonMapper.shared().valueToTree(field.plain()));
    }

    static Schema anyObject(Field asking) {
      return new Schema(asking.path(), ANY_OBJECT);
    }

    @Override
    public Part compile(GrammarBuilder builder) {
      return builder.json(json);
    }
  }

  public record Regex(String param, String pattern) implements Constraint {
    @Override
    public Part compile(GrammarBuilder builder) {
      return builder.regex(pattern);
    }
  }

  public record Choice(String param, List<String> texts) implements Constraint {
    @Override
    public Part compile(GrammarBuilder builder) {
      return builder.literals(texts);
    }
  }
}
