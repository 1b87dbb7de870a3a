package dev.baton.model.family;

import com.google.auto.service.AutoService;
import dev.baton.model.block.Merge;
import dev.baton.model.block.Model;
import java.util.Map;

/** Llama 2 and 3, and the many models that took their shape. */
@AutoService(Family.class)
public final class Llama implements Family {
  @Override
  public Map<String, String> classes() {
    return Map.of("llama", "LlamaForCausalLM");
  }

  @Override
  public Map<String, ?> defaults() {
    return Map.of("max_position_embeddings", 2048);
  }

  @Override
  public Model build(Parts parts) {
    boolean mlpBias = parts.config().flag("mlp_bias", false);
    return parts.model(
        layer -> layer.preNorm(layer.attention().build(), layer.mlp(mlpBias, Merge.PLAIN)));
  }
}
