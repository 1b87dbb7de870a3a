package dev.baton.engine.cpu;

import dev.baton.device.Device;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.stage.Placement;
import dev.baton.model.ConfigFile;
import dev.baton.model.DType;
import dev.baton.model.JsonFile;
import dev.baton.model.Tensor;
import dev.baton.model.Weights;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;

/** Made-up weights of any size, on a back end that has not been warmed up. */
final class RandomModel {
  private RandomModel() {}

  /** Every operator that has a loop of its own: a dense layer, and then one with experts. */
  static Weights of(int hidden, int intermediate, int headDim, int vocabulary) {
    Map<String, Object> config = new HashMap<>();
    config.put("model_type", "qwen3_moe");
    config.put("num_hidden_layers", 2);
    config.put("decoder_sparse_step", 2);
    config.put("hidden_size", hidden);
    config.put("intermediate_size", intermediate);
    config.put("moe_intermediate_size", intermediate);
    config.put("num_experts", 5);
    config.put("num_experts_per_tok", 2);
    config.put("num_attention_heads", 3);
    config.put("num_key_value_heads", 1);
    config.put("head_dim", headDim);
    config.put("vocab_size", vocabulary);
    config.put("attention_bias", true);
    config.put("hidden_act", "gelu_pytorch_tanh");
    Weights weights = ConfigFile.of(JsonFile.of(config)).randomWeights(DType.BF16);
    weights.loadInto((bytes, arena) -> arena.allocate(bytes, 64));
    return weights;
  }

  static Backend open(Weights weights, Device host, BackendSettings settings) {
    return new CpuBackend(weights.model(), Placement.whole(host, 2), settings);
  }

  static Tensor tensor(DType type, int rows, float[] values, Arena arena) {
    MemorySegment data = arena.allocate((long) values.length * type.bytes());
    for (int i = 0; i < values.length; i++) {
      type.set(data, i, values[i]);
    }
    return new Tensor(type, rows, values.length / rows, data);
  }
}
