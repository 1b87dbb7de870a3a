package dev.baton.model.family;

import com.google.auto.service.AutoService;
import dev.baton.model.block.Model;
import java.util.Map;
import java.util.OptionalInt;

/** Qwen2 and 2.5: Llama with biases on the queries, keys and values. */
@AutoService(Family.class)
public final class Qwen2 implements Family {
  @Override
  public Map<String, String> classes() {
    return Map.of("qwen2", "Qwen2ForCausalLM");
  }

  @Override
  public Map<String, ?> defaults() {
    return Map.of("max_position_embeddings", 32_768, "sliding_window", 4096);
  }

  @Override
  public Model build(Parts parts) {
    return parts.model(layer ->
        layer.preNorm(
            layer.attention().biases(true, false).window(window(layer)).build(), layer.mlp()));
  }

  /** Under {@code use_sliding_window}, the layers from {@code max_window_layers} on have one. */
  static OptionalInt window(LayerParts layer) {
    return layer.config().flag("use_sliding_window", false)
        ? layer.window(layer.index() >= layer.config().root().path("max_window_layers").asInt(28))
        : OptionalInt.empty();
  }
}
