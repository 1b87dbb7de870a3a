package dev.baton.model.family;

import com.google.auto.service.AutoService;
import dev.baton.model.JsonFile;
import dev.baton.model.Rope;
import dev.baton.model.block.Layer;
import dev.baton.model.block.Merge;
import dev.baton.model.block.Model;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * Gemma 3: windowed and full layers with a RoPE base each, and a norm on either side of a block.
 */
@AutoService(Family.class)
public final class Gemma3 implements Family {
  @Override
  public Map<String, String> classes() {
    return Map.of("gemma3_text", "Gemma3ForCausalLM", "gemma3", "Gemma3ForConditionalGeneration");
  }

  @Override
  public Map<String, ?> defaults() {
    return Map.of(
        "vocab_size",
        262_208,
        "num_attention_heads",
        8,
        "num_key_value_heads",
        4,
        "head_dim",
        256,
        "max_position_embeddings",
        131_072,
        "sliding_window",
        4096,
        "rope_theta",
        1e6,
        "hidden_activation",
        "gelu_pytorch_tanh",
        "tie_word_embeddings",
        true);
  }

  @Override
  public Model build(Parts parts) {
    for (String key : List.of("attn_logit_softcapping", "final_logit_softcapping")) {
      if (parts.config().has(key)) {
        throw parts.unsupported(key);
      }
    }
    if (parts.config().flag("use_bidirectional_attention", false)) {
      throw parts.unsupported("use_bidirectional_attention");
    }
    parts.ignoreVisionTower();
    return parts.withNormOffset(1).model((float) Math.sqrt(parts.hiddenSize()), Gemma3::layer, 1);
  }

  private static Layer layer(LayerParts layer) {
    JsonFile config = layer.config();
    int period = config.count("sliding_window_pattern", 6);
    OptionalInt window = layer.window((layer.index() + 1) % period != 0);
    return Layer.of(
        layer.norm("input_layernorm"),
        layer
            .attention()
            .headNorms()
            .window(window)
            .rope(rope(config, window.isPresent()))
            .scale(1 / Math.sqrt(config.positive("query_pre_attn_scalar", 256)))
            .merge(new Merge(layer.norm("post_attention_layernorm"), 1))
            .build(),
        layer.norm("pre_feedforward_layernorm"),
        layer.mlp(false, new Merge(layer.norm("post_feedforward_layernorm"), 1)));
  }

  /** {@code rope_scaling} is for the full layers alone. */
  private static Rope rope(JsonFile config, boolean windowed) {
    JsonFile own =
        config.object("rope_parameters").object(windowed ? "sliding_attention" : "full_attention");
    return windowed
        ? RopeSettings.read(config, own, own, "rope_local_base_freq")
        : RopeSettings.read(config, own, config.object("rope_scaling"), "rope_theta");
  }
}
