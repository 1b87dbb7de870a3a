package dev.baton.model.family;

import com.google.auto.service.AutoService;
import dev.baton.model.JsonFile;
import dev.baton.model.block.Layer;
import dev.baton.model.block.Merge;
import dev.baton.model.block.Model;
import java.util.Map;
import java.util.function.BiFunction;

/** Granite: Llama with four scalar multipliers. Its other types differ after the attention. */
@AutoService(Family.class)
public final class Granite implements Family {
  @Override
  public Map<String, String> classes() {
    return Map.of("granite", "GraniteForCausalLM");
  }

  @Override
  public Map<String, ?> defaults() {
    return Map.of("max_position_embeddings", 2048);
  }

  @Override
  public Model build(Parts parts) {
    boolean biased = parts.config().flag("mlp_bias", false);
    return model(
        parts,
        (layer, merge) -> layer.preNorm(attention(layer, merge).build(), layer.mlp(biased, merge)));
  }

  /** Each layer is told how its blocks join the residual stream. */
  static Model model(Parts parts, BiFunction<LayerParts, Merge, Layer> layer) {
    JsonFile config = parts.config();
    Merge merge = new Merge(null, (float) config.positive("residual_multiplier", 1));
    return parts.model(
        (float) config.positive("embedding_multiplier", 1),
        each -> layer.apply(each, merge),
        (float) (1 / config.positive("logits_scaling", 1)));
  }

  static AttentionBuilder attention(LayerParts layer, Merge merge) {
    return layer.attention().scale(layer.config().positive("attention_multiplier", 1)).merge(merge);
  }
}
