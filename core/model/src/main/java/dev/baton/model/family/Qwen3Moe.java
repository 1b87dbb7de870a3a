package dev.baton.model.family;

import com.google.auto.service.AutoService;
import dev.baton.model.JsonFile;
import dev.baton.model.block.Block;
import dev.baton.model.block.Expert;
import dev.baton.model.block.Experts;
import dev.baton.model.block.Layer;
import dev.baton.model.block.Model;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Qwen3 with experts in place of most MLPs, or all. */
@AutoService(Family.class)
public final class Qwen3Moe implements Family {
  @Override
  public Map<String, String> classes() {
    return Map.of("qwen3_moe", "Qwen3MoeForCausalLM");
  }

  @Override
  public Map<String, ?> defaults() {
    return Map.of(
        "max_position_embeddings", 32_768, "sliding_window", 4096, "num_experts_per_tok", 8);
  }

  @Override
  public Model build(Parts parts) {
    return parts.model(Qwen3Moe::layer);
  }

  private static Layer layer(LayerParts layer) {
    JsonFile config = layer.config();
    boolean dense =
        (layer.index() + 1) % config.count("decoder_sparse_step", 1) != 0
            || config.list("mlp_only_layers").stream()
                .anyMatch(at -> at.asInt(-1) == layer.index());
    boolean slides = config.flag("use_sliding_window", false);
    return layer.preNorm(
        layer.attention().headNorms().window(layer.window(slides)).build(),
        dense ? layer.mlp() : experts(layer));
  }

  private static Block experts(LayerParts layer) {
    JsonFile config = layer.config();
    int count = config.count("num_experts", config.count("num_local_experts", 128));
    int width = config.count("moe_intermediate_size");
    // They are published one by one, and transformers 5 can save them fused.
    List<Expert> experts =
        layer.has("mlp.experts.down_proj")
            ? layer.fusedExperts("mlp.experts.gate_up_proj", "mlp.experts.down_proj", count, width)
            : IntStream.range(0, count)
                .mapToObj(id -> expert(layer, "mlp.experts." + id, width))
                .toList();
    return new Experts(
        layer.router("mlp.gate", count, config.flag("norm_topk_prob", false)),
        experts,
        layer.activation(),
        1);
  }

  private static Expert expert(LayerParts layer, String name, int width) {
    int hidden = layer.parts().hiddenSize();
    return new Expert(
        layer.tensor(name + ".gate_proj.weight", width, hidden),
        layer.tensor(name + ".up_proj.weight", width, hidden),
        layer.tensor(name + ".down_proj.weight", hidden, width));
  }
}
