package dev.baton.model.family;

import com.google.auto.service.AutoService;
import dev.baton.model.Rope;
import dev.baton.model.Tensor;
import dev.baton.model.block.Layer;
import dev.baton.model.block.Linear;
import dev.baton.model.block.Merge;
import dev.baton.model.block.Mlp;
import dev.baton.model.block.Model;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Granite 4 without Mamba layers: a shared MLP, perhaps beside experts, and perhaps no RoPE. */
@AutoService(Family.class)
public final class GraniteMoeHybrid implements Family {
  @Override
  public Map<String, String> classes() {
    return Map.of("granitemoehybrid", "GraniteMoeHybridForCausalLM");
  }

  @Override
  public Map<String, ?> defaults() {
    return Map.of(
        "max_position_embeddings", 2048, "num_local_experts", 8, "num_experts_per_tok", 2);
  }

  @Override
  public Model build(Parts parts) {
    return Granite.model(parts, GraniteMoeHybrid::layer);
  }

  private static Layer layer(LayerParts layer, Merge merge) {
    String type = layer.type("mamba");
    if (!Set.of("attention", "full_attention").contains(type)) {
      throw layer.parts().unsupported("granitemoehybrid with the layer type \"" + type + "\"");
    }
    AttentionBuilder attention = Granite.attention(layer, merge);
    if (!layer.config().text("position_embedding_type", "nope").equals("rope")) {
      attention.rope(new Rope.None());
    }
    return layer.config().root().path("num_local_experts").asInt(1) == 0
        ? layer.preNorm(attention.build(), sharedMlp(layer, merge))
        : layer.preNorm(
            attention.build(), GraniteMoe.experts(layer, merge), sharedMlp(layer, merge));
  }

  private static Mlp sharedMlp(LayerParts layer, Merge merge) {
    int hidden = layer.parts().hiddenSize();
    int width = layer.config().count("shared_intermediate_size", 1024);
    List<Tensor> gateUp = layer.split("shared_mlp.input_linear.weight", 2, 2 * width, hidden);
    return new Mlp(
        new Linear(gateUp.getFirst()),
        new Linear(gateUp.getLast()),
        layer.linear("shared_mlp.output_linear", hidden, width, false),
        layer.activation(),
        merge);
  }
}
