package dev.baton.cli.serve;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** vLLM's {@code --speculative-config}, as JSON or as dotted flags. */
final class SpeculativeConfig {
  static final String FLAG = "--speculative-config";

  /** They tune how much is guessed and how, which changes no answer. */
  private static final String TUNING =
      "num_speculative_tokens.*|prompt_lookup_m(in|ax)|draft_tensor_parallel_size|max_model_len|disable_.*|enforce_eager|.*_backend";

  private SpeculativeConfig() {}

  /** As a template or a config file writes it when speculation is off. */
  static boolean isNone(Setting setting) {
    return setting.name().equals(FLAG) && setting.value().strip().matches("None|null");
  }

  /** The value of {@code --speculate}. Throws, saying what to use, if there is none. */
  static String drafter(List<Setting> parts) {
    Map<String, String> keys = new TreeMap<>();
    for (Setting part : parts) {
      if (part.name().equals(FLAG)) {
        json(part.value()).forEachEntry((key, value) -> keys.put(key, value.asString("")));
      } else {
        keys.put(part.name().substring(FLAG.length() + 1).replace('-', '_'), part.value());
      }
    }
    keys.values().removeIf(value -> value.matches("|None|null"));
    String model = keys.getOrDefault("model", "");
    String method =
        keys.getOrDefault("method", model.matches("\\[?ngram]?") ? "ngram" : "draft_model");
    keys.keySet().removeIf(key -> key.matches("model|method|" + TUNING));
    if (!method.matches("ngram(_gpu)?|eagle3|draft_model")) {
      throw new IllegalArgumentException(
          "Baton has no method %s. Use ngram, or eagle3 or draft_model with a model"
              .formatted(method));
    }
    if (!keys.isEmpty()) {
      throw new IllegalArgumentException(
          "a drafter has only a method and a model. Leave out " + String.join(", ", keys.keySet()));
    }
    if (!method.startsWith("ngram") && model.isEmpty()) {
      throw new IllegalArgumentException("give it a model, or the method ngram");
    }
    return method.startsWith("ngram") ? "ngram" : model;
  }

  private static JsonNode json(String text) {
    try {
      return JsonMapper.shared().readValue(text, ObjectNode.class);
    } catch (JacksonException e) {
      throw new IllegalArgumentException("it takes JSON, such as '{\"method\": \"ngram\"}'");
    }
  }
}
