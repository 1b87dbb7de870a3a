package dev.baton.router.request;

import dev.baton.model.JsonFile;
import dev.baton.model.ModelException;
import dev.baton.router.error.ApiException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a model's {@code generation_config.json} puts in the place of fields that a request leaves
 * out. The keys are those that vLLM reads, which {@code do_sample} is not among. Immutable.
 */
public final class SamplingDefaults {
  /** The values of {@code --generation-config}, by vLLM's names. */
  public enum Source {
    /** The model's folder. */
    AUTO,
    /** None: OpenAI's defaults stand. */
    VLLM
  }

  public static final SamplingDefaults NONE =
      new SamplingDefaults(JsonNodeFactory.instance.objectNode());

  private static final Logger log = LoggerFactory.getLogger(SamplingDefaults.class);
  private static final String FILE = "generation_config.json";
  private static final String MAX_NEW_TOKENS = "max_new_tokens";
  private static final List<String> KEYS =
      List.of(
          "temperature",
          "top_k",
          "top_p",
          "min_p",
          "repetition_penalty",
          "presence_penalty",
          "frequency_penalty",
          "skip_special_tokens",
          MAX_NEW_TOKENS);

  private final Field values;
  private final int maxChatTokens;

  private SamplingDefaults(ObjectNode json) {
    values = new Field("", json);
    maxChatTokens =
        values
            .optional(MAX_NEW_TOKENS)
            .map(field -> field.integer(1, Integer.MAX_VALUE))
            .orElse(Integer.MAX_VALUE);
  }

  /** Logs what it finds, and throws {@link ModelException} for a value that no request may have. */
  public static SamplingDefaults read(Source source, Path folder) {
    if (source == Source.VLLM) {
      return NONE;
    }
    JsonFile file = JsonFile.readIfPresent(folder.resolve(FILE));
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    KEYS.stream().filter(file::has).forEach(key -> json.set(key, unquoted(file.root().get(key))));
    SamplingDefaults defaults = checked(json, file.path());
    if (!json.isEmpty()) {
      log.info(
          "requests default to {} from the model's {}; --generation-config vllm turns that off",
          json,
          FILE);
    }
    return defaults;
  }

  /** For a chat with no {@code max_tokens}. As in vLLM, a text completion keeps OpenAI's 16. */
  public int maxChatTokens() {
    return maxChatTokens;
  }

  /** The request's own field, or else the model's. */
  Optional<Field> field(Field body, String name) {
    return body.optional(name).or(() -> values.optional(name));
  }

  private static SamplingDefaults checked(ObjectNode json, Path file) {
    try {
      var _ = new SamplingFields(new Field("", json), 0, NONE);
      SamplingDefaults defaults = new SamplingDefaults(json);
      var _ = OutputFields.read(defaults.values, null, NONE);
      return defaults;
    } catch (ApiException e) {
      throw new ModelException(
          "%s: %s Correct the file, or ignore its sampling defaults with --generation-config vllm."
              .formatted(file, e.getMessage()),
          e);
    }
  }

  /** Files that were edited by hand have "0.6" for 0.6. */
  private static JsonNode unquoted(JsonNode value) {
    return value
        .asDecimalOpt()
        .filter(_ -> value.isString())
        .<JsonNode>map(JsonNodeFactory.instance::numberNode)
        .orElse(value);
  }
}
