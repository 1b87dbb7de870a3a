package dev.baton.model.family;

import com.google.auto.service.AutoService;
import dev.baton.model.block.Model;
import java.util.Map;

/** Llama with a window in every layer, unless {@code sliding_window} is null. */
@AutoService(Family.class)
public final class Mistral implements Family {
  @Override
  public Map<String, String> classes() {
    return Map.of("mistral", "MistralForCausalLM", "mistral3", "Mistral3ForConditionalGeneration");
  }

  @Override
  public Map<String, ?> defaults() {
    return Map.of(
        "max_position_embeddings", 131_072, "num_key_value_heads", 8, "sliding_window", 4096);
  }

  @Override
  public Model build(Parts parts) {
    parts.ignoreVisionTower();
    return parts.model(layer ->
        layer.preNorm(
            layer.attention().biases(false, false).window(layer.window(true)).build(),
            layer.mlp()));
  }
}
