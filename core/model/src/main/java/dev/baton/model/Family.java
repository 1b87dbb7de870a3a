package dev.baton.model;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The supported architectures, with transformers' defaults where they differ. */
enum Family {
  LLAMA("LlamaForCausalLM", 2048),
  QWEN2("Qwen2ForCausalLM", 32768),
  QWEN3("Qwen3ForCausalLM", 32768);

  private final String className;
  final int defaultPositions;

  Family(String className, int defaultPositions) {
    this.className = className;
    this.defaultPositions = defaultPositions;
  }

  static Family of(JsonFile config) {
    String type = config.text("model_type", "");
    List<String> classes =
        config.list("architectures").stream().map(name -> name.asString("")).toList();
    for (Family family : values()) {
      // The first Llama conversions spelled the class LLaMAForCausalLM.
      boolean named = classes.stream().anyMatch(family.className::equalsIgnoreCase);
      if (type.equals(family.modelType()) ? named || classes.isEmpty() : named && type.isEmpty()) {
        return family;
      }
    }
    throw config.error(
        "architecture %s (model_type \"%s\") is not supported; Baton serves %s"
            .formatted(classes.isEmpty() ? "unnamed" : String.join(", ", classes), type, served()));
  }

  private static String served() {
    List<String> names = Stream.of(values()).map(family -> family.className).toList();
    return String.join(", ", names.subList(0, names.size() - 1)) + " and " + names.getLast();
  }

  String modelType() {
    return name().toLowerCase(Locale.ROOT);
  }
}
