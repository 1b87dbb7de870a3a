package dev.baton.model.family;

import dev.baton.model.Checkpoint;
import dev.baton.model.JsonFile;
import dev.baton.model.Rope;
import dev.baton.model.block.Attention;
import dev.baton.model.block.Model;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Collectors;

/**
 * The family that a config.json names.
 *
 * @param type its {@code model_type}
 * @param settings of the language model, with the family's defaults
 */
public record Architecture(Family family, String type, JsonFile settings) {
  private static final List<Family> FAMILIES =
      ServiceLoader.load(Family.class, Family.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();

  public static Architecture of(JsonFile json) {
    String type = json.text("model_type", "");
    List<String> classes =
        json.list("architectures").stream().map(name -> name.asString("")).toList();
    for (Family family : FAMILIES) {
      for (Map.Entry<String, String> known : family.classes().entrySet()) {
        // The first Llama conversions spelled the class LLaMAForCausalLM.
        boolean named = classes.stream().anyMatch(known.getValue()::equalsIgnoreCase);
        if (type.equals(known.getKey()) ? named || classes.isEmpty() : named && type.isEmpty()) {
          String inner = json.object("text_config").text("model_type", known.getKey());
          if (!family.classes().containsKey(inner)) {
            throw json.error(refusal(classes, inner));
          }
          return as(family, known.getKey(), json);
        }
      }
    }
    throw json.error(refusal(classes, type));
  }

  /** Whatever the file calls itself. Beside a vision tower the settings are in text_config. */
  public static Architecture as(Family family, String type, JsonFile json) {
    JsonFile settings = json.object("text_config").over(json).over(JsonFile.of(family.defaults()));
    for (String key : List.of("quantization_config", "quantization")) {
      if (settings.has(key)) {
        throw json.error(
            "quantization (%s) is not supported; use the model's bf16, f16 or f32 release, or %s"
                .formatted(settings.object(key).text("quant_method", key), Parts.ELSEWHERE));
      }
    }
    return new Architecture(family, type, settings);
  }

  public Model build(Checkpoint checkpoint) {
    return family.build(new Parts(settings, checkpoint));
  }

  /** The model's context. It checks that every angle within it is finite. */
  public int maxPositions(Model model) {
    int positions = settings.count("max_position_embeddings");
    for (Attention attention : model.attentions().toList()) {
      if (attention.rope() instanceof Rope.Yarn yarn) {
        // Qwen's instructions add YaRN to the file and leave max_position_embeddings as it was.
        double scaled = yarn.originalPositions() * yarn.factor();
        positions = (int) Math.clamp(scaled, positions, JsonFile.MAX_COUNT);
      }
      requireFinite(attention.rope(), attention.heads().cache().headDim(), positions);
    }
    return positions;
  }

  private void requireFinite(Rope rope, int headDim, int positions) {
    boolean finite = Float.isFinite(rope.attentionFactor());
    for (float frequency : rope.inverseFrequencies(headDim)) {
      finite &= Float.isFinite(frequency * positions);
    }
    if (!finite) {
      throw settings.error(
          "the RoPE settings (" + rope.describe() + ") give values that are not finite");
    }
  }

  private static String refusal(List<String> classes, String type) {
    return "architecture %s (model_type \"%s\") is not supported; %s. Baton's own nodes run %s"
        .formatted(
            classes.isEmpty() ? "unnamed" : String.join(", ", classes),
            type,
            Parts.ELSEWHERE,
            FAMILIES.stream()
                .flatMap(family -> family.classes().values().stream())
                .sorted()
                .collect(Collectors.joining(", ")));
  }
}
