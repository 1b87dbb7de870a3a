package dev.baton.model.family;

import com.google.auto.service.AutoService;
import dev.baton.model.block.Model;
import java.util.Map;

/** Llama with a norm on each query and key head. */
@AutoService(Family.class)
public final class Qwen3 implements Family {
  @Override
  public Map<String, String> classes() {
    return Map.of("qwen3", "Qwen3ForCausalLM");
  }

  @Override
  public Map<String, ?> defaults() {
    return Map.of("max_position_embeddings", 32_768, "sliding_window", 4096, "head_dim", 128);
  }

  @Override
  public Model build(Parts parts) {
    return parts.model(layer ->
        layer.preNorm(
            layer.attention().headNorms().window(Qwen2.window(layer)).build(), layer.mlp()));
  }
}
