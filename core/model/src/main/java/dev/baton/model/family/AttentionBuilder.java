package dev.baton.model.family;

import dev.baton.model.JsonFile;
import dev.baton.model.Rope;
import dev.baton.model.block.Attention;
import dev.baton.model.block.CacheSpec;
import dev.baton.model.block.Heads;
import dev.baton.model.block.Merge;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Llama's attention, unless a family says otherwise. */
final class AttentionBuilder {
  private static final int MAX_HEAD_DIM = 4096;

  private final LayerParts layer;
  private final int heads;
  private final int kvHeads;
  private final int headDim;

  private int inputs;
  private boolean inputBiases;
  private boolean outputBias;
  private boolean headNorms;
  private OptionalInt window = OptionalInt.empty();
  private @Nullable Rope rope;
  private double scale;
  private int firstPosition;
  private Merge merge = Merge.PLAIN;

  AttentionBuilder(LayerParts layer) {
    this.layer = layer;
    JsonFile config = layer.config();
    inputs = layer.parts().hiddenSize();
    heads = config.count("num_attention_heads");
    kvHeads = config.count("num_key_value_heads", heads);
    headDim = config.count("head_dim", inputs / heads);
    if (heads % kvHeads != 0) {
      throw config.error(
          "num_attention_heads (%d) must be a multiple of num_key_value_heads (%d)"
              .formatted(heads, kvHeads));
    }
    if ((long) heads * headDim > JsonFile.MAX_COUNT) {
      throw config.error("num_attention_heads times head_dim may be at most " + JsonFile.MAX_COUNT);
    }
    if (headDim == 0 || headDim % 2 != 0 || headDim > MAX_HEAD_DIM) {
      throw config.error(
          "head_dim must be even and from 2 to %d, but is %d".formatted(MAX_HEAD_DIM, headDim));
    }
    scale = 1 / Math.sqrt(headDim);
    inputBiases = config.flag("attention_bias", false);
    outputBias = inputBiases;
  }

  AttentionBuilder biases(boolean queryKeyValue, boolean output) {
    inputBiases = queryKeyValue;
    outputBias = output;
    return this;
  }

  AttentionBuilder headNorms() {
    headNorms = true;
    return this;
  }

  AttentionBuilder window(OptionalInt window) {
    this.window = window;
    return this;
  }

  AttentionBuilder rope(Rope rope) {
    this.rope = rope;
    return this;
  }

  AttentionBuilder scale(double scale) {
    this.scale = scale;
    return this;
  }

  AttentionBuilder merge(Merge merge) {
    this.merge = merge;
    return this;
  }

  /** It reads a token beside the feature of the position before, which position 0 lacks. */
  AttentionBuilder overPairs() {
    inputs *= 2;
    firstPosition = 1;
    return this;
  }

  Attention build() {
    Heads shape = new Heads(heads, new CacheSpec(kvHeads, headDim, window), scale, firstPosition);
    int hidden = layer.parts().hiddenSize();
    return new Attention(
        shape,
        rope != null ? rope : RopeSettings.read(layer.config()),
        layer.linear("self_attn.q_proj", shape.queryWidth(), inputs, inputBiases),
        layer.linear("self_attn.k_proj", shape.keyWidth(), inputs, inputBiases),
        layer.linear("self_attn.v_proj", shape.keyWidth(), inputs, inputBiases),
        layer.linear("self_attn.o_proj", hidden, shape.queryWidth(), outputBias),
        headNorms ? layer.norm("self_attn.q_norm", headDim) : null,
        headNorms ? layer.norm("self_attn.k_norm", headDim) : null,
        merge);
  }
}
