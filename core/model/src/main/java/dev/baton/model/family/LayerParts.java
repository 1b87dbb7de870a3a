package dev.baton.model.family;

import dev.baton.model.JsonFile;
import dev.baton.model.Tensor;
import dev.baton.model.block.Activation;
import dev.baton.model.block.Block;
import dev.baton.model.block.Expert;
import dev.baton.model.block.Layer;
import dev.baton.model.block.Linear;
import dev.baton.model.block.Merge;
import dev.baton.model.block.Mlp;
import dev.baton.model.block.Norm;
import dev.baton.model.block.Router;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** {@link Parts} within one layer, whose tensors' names start with {@code prefix}. */
record LayerParts(Parts parts, String prefix, int index) {
  JsonFile config() {
    return parts.config();
  }

  /** Llama's arrangement: a norm before the attention, and one before the MLP or the experts. */
  Layer preNorm(Block attention, Block... mlps) {
    return Layer.of(norm("input_layernorm"), attention, norm("post_attention_layernorm"), mlps);
  }

  AttentionBuilder attention() {
    return new AttentionBuilder(this);
  }

  /** Its window, if {@code layer_types} gives it one or, without that list, if {@code slides}. */
  OptionalInt window(boolean slides) {
    return switch (type(slides ? "sliding_attention" : "full_attention")) {
      case "full_attention", "attention" -> OptionalInt.empty();
      case "sliding_attention" ->
          config().has("sliding_window")
              ? OptionalInt.of(config().count("sliding_window"))
              : OptionalInt.empty();
      case String other -> throw parts.unsupported("the layer type \"" + other + "\"");
    };
  }

  /** Its entry in {@code layer_types}. */
  String type(String otherwise) {
    List<JsonNode> types = config().list("layer_types");
    if (config().has("layer_types") && index >= types.size()) {
      throw config().error("layer_types must have an entry for each of num_hidden_layers");
    }
    return types.isEmpty() ? otherwise : types.get(index).asString("");
  }

  Mlp mlp() {
    return mlp(false, Merge.PLAIN);
  }

  Mlp mlp(boolean biased, Merge merge) {
    int width = config().count("intermediate_size");
    return new Mlp(
        linear("mlp.gate_proj", width, parts.hiddenSize(), biased),
        linear("mlp.up_proj", width, parts.hiddenSize(), biased),
        linear("mlp.down_proj", parts.hiddenSize(), width, biased),
        activation(),
        merge);
  }

  Router router(String name, int experts, boolean renormalize) {
    int topK = config().count("num_experts_per_tok");
    if (topK > experts) {
      throw config().error("num_experts_per_tok is %d, of only %d".formatted(topK, experts));
    }
    return new Router(tensor(name + ".weight", experts, parts.hiddenSize()), topK, renormalize);
  }

  /** From one tensor with each expert's gate and up projection, and one with each one's down. */
  List<Expert> fusedExperts(String gateUpName, String downName, int count, int width) {
    List<Tensor> gateUp = split(gateUpName, 2 * count, count, 2 * width, parts.hiddenSize());
    List<Tensor> down = split(downName, count, count, parts.hiddenSize(), width);
    return IntStream.range(0, count)
        .mapToObj(i -> new Expert(gateUp.get(2 * i), gateUp.get(2 * i + 1), down.get(i)))
        .toList();
  }

  Activation activation() {
    return switch (config().text("hidden_activation", config().text("hidden_act", "silu"))) {
      case "silu", "swish" -> Activation.SILU;
      case "gelu_pytorch_tanh" -> Activation.GELU_TANH;
      case String other -> throw parts.unsupported("the activation \"" + other + "\"");
    };
  }

  Norm norm(String name) {
    return norm(name, parts.hiddenSize());
  }

  Norm norm(String name, int width) {
    return parts.norm(prefix + "." + name, width);
  }

  Linear linear(String name, int outputs, int inputs, boolean biased) {
    return new Linear(
        tensor(name + ".weight", outputs, inputs), biased ? tensor(name + ".bias", outputs) : null);
  }

  boolean has(String name) {
    return parts.checkpoint().has(prefix + "." + name);
  }

  Tensor tensor(String name, int... shape) {
    return split(name, 1, shape).getFirst();
  }

  List<Tensor> split(String name, int count, int... shape) {
    return parts.checkpoint().split(prefix + "." + name, count, shape);
  }
}
