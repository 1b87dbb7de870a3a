package dev.baton.model.family;

import com.google.auto.service.AutoService;
import dev.baton.model.block.Experts;
import dev.baton.model.block.Merge;
import dev.baton.model.block.Model;
import java.util.Map;

/** Granite with experts. */
@AutoService(Family.class)
public final class GraniteMoe implements Family {
  @Override
  public Map<String, String> classes() {
    return Map.of("granitemoe", "GraniteMoeForCausalLM");
  }

  @Override
  public Map<String, ?> defaults() {
    return Map.of(
        "max_position_embeddings", 2048, "num_local_experts", 8, "num_experts_per_tok", 2);
  }

  @Override
  public Model build(Parts parts) {
    return Granite.model(
        parts,
        (layer, merge) ->
            layer.preNorm(Granite.attention(layer, merge).build(), experts(layer, merge)));
  }

  /** Granite takes the softmax of the top k alone, which is the same as renormalizing. */
  static Experts experts(LayerParts layer, Merge merge) {
    int count = layer.config().count("num_local_experts");
    return new Experts(
        layer.router("block_sparse_moe.router.layer", count, true),
        layer.fusedExperts(
            "block_sparse_moe.input_linear.weight",
            "block_sparse_moe.output_linear.weight",
            count,
            layer.config().count("intermediate_size")),
        layer.activation(),
        merge.scale());
  }
}
