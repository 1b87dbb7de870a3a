package dev.baton.model;

import java.nio.file.Path;
import java.util.Set;

/** A checked config.json: the model's shape, and which tensors its checkpoint must hold. */
record ConfigFile(
    ModelConfig shape,
    boolean tied,
    boolean queryKeyValueBias,
    boolean outputBias,
    boolean mlpBias,
    boolean headNorms) {

  static ConfigFile of(JsonFile json) {
    return of(json, Family.of(json));
  }

  static ConfigFile of(JsonFile json, Family family) {
    refuseUnsupported(json, family);
    boolean attentionBias = family != Family.QWEN2 && json.flag("attention_bias", false);
    return new ConfigFile(
        shape(json, family),
        json.flag("tie_word_embeddings", false),
        attentionBias || family == Family.QWEN2,
        attentionBias,
        family == Family.LLAMA && json.flag("mlp_bias", false),
        family == Family.QWEN3);
  }

  static Path in(Path folder) {
    return folder.resolve("config.json");
  }

  private static ModelConfig shape(JsonFile json, Family family) {
    int hidden = json.count("hidden_size");
    int heads = json.count("num_attention_heads");
    int kvHeads = json.count("num_key_value_heads", heads);
    int headDim = json.count("head_dim", family == Family.QWEN3 ? 128 : hidden / heads);
    if (heads % kvHeads != 0) {
      throw json.error(
          "num_attention_heads (%d) must be a multiple of num_key_value_heads (%d)"
              .formatted(heads, kvHeads));
    }
    if (headDim == 0 || headDim % 2 != 0) {
      throw json.error("head_dim must be positive and even, but is " + headDim);
    }
    if ((long) heads * headDim > JsonFile.MAX_COUNT) {
      throw json.error("num_attention_heads times head_dim may be at most " + JsonFile.MAX_COUNT);
    }
    int positions = json.count("max_position_embeddings", family.defaultPositions);
    Rope rope = RopeSettings.read(json, positions);
    if (rope instanceof Rope.Yarn yarn) {
      // Qwen's instructions add YaRN to the file and leave max_position_embeddings as it was.
      positions =
          (int) Math.clamp(yarn.originalPositions() * yarn.factor(), positions, JsonFile.MAX_COUNT);
    }
    if (!isFinite(rope, headDim, positions)) {
      throw json.error(
          "the RoPE settings (" + rope.describe() + ") give values that are not finite");
    }
    return new ModelConfig(
        family.modelType(),
        json.count("num_hidden_layers"),
        hidden,
        json.count("intermediate_size"),
        heads,
        kvHeads,
        headDim,
        json.count("vocab_size"),
        positions,
        (float) json.positive("rms_norm_eps", 1e-6),
        rope);
  }

  private static boolean isFinite(Rope rope, int headDim, int positions) {
    boolean finite = Float.isFinite(rope.attentionFactor());
    for (float frequency : rope.inverseFrequencies(headDim)) {
      finite &= Float.isFinite(frequency * positions);
    }
    return finite;
  }

  private static void refuseUnsupported(JsonFile json, Family family) {
    for (String key : new String[] {"quantization_config", "quantization"}) {
      if (json.has(key)) {
        throw json.error(
            "quantization (%s) is not supported; use the model's bf16, f16 or f32 release"
                .formatted(json.object(key).text("quant_method", key)));
      }
    }
    String activation = json.text("hidden_act", "silu");
    if (!Set.of("silu", "swish").contains(activation)) {
      throw json.error("activation \"" + activation + "\" is not supported; Baton has silu");
    }
    if (family != Family.LLAMA && slides(json)) {
      throw json.error("sliding-window attention (use_sliding_window) is not supported");
    }
  }

  private static boolean slides(JsonFile json) {
    if (!json.flag("use_sliding_window", false) || json.root().path("sliding_window").isNull()) {
      return false;
    }
    if (json.has("layer_types")) {
      return json.list("layer_types").stream()
          .anyMatch(type -> !type.asString("").equals("full_attention"));
    }
    return json.root().path("max_window_layers").asInt(28) < json.count("num_hidden_layers");
  }
}
