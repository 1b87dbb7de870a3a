package dev.baton.engine.cpu;

import com.sun.management.ThreadMXBean;
import dev.baton.device.Device;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.SamplingParams;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.stage.Placement;
import dev.baton.model.ConfigFile;
import dev.baton.model.DType;
import dev.baton.model.JsonFile;
import dev.baton.model.Weights;
import dev.baton.model.block.Activation;
import dev.baton.model.block.Mlp;
import dev.baton.model.block.Model;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Runs a tiny model until the JIT has compiled the kernels. Before that they are a hundred times
 * slower and every vector is an object, so a pass that allocates little shows that it is done.
 */
final class WarmUp {
  private static final Duration LIMIT = Duration.ofSeconds(6);

  /** What the rarest kernels may still allocate. Waiting for them would gain nothing. */
  private static final long COMPILED_BYTES = 48 * 1024;

  private static final int LAYERS = 2;
  private static final BackendSettings SETTINGS = new BackendSettings(32, 3, 1, 64, 2, 64, 1);
  private static final Set<Kernels> WARM = new HashSet<>();

  /** What decides which kernels a model runs. */
  private record Kernels(DType type, boolean gelu) {}

  private WarmUp() {}

  static synchronized void once(Model model, Device host) {
    boolean gelu =
        model
            .blocks()
            .anyMatch(
                block -> block instanceof Mlp mlp && mlp.activation() == Activation.GELU_TANH);
    Kernels kernels = new Kernels(model.head().type(), gelu);
    if (!WARM.add(kernels)) {
      return;
    }
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    long start = System.nanoTime();
    try (Weights weights = tinyModel(kernels);
        Backend backend = open(weights, host)) {
      int[] tokens = IntStream.range(0, SETTINGS.maxModelLength()).toArray();
      int[] blocks = {0, 1};
      // Every size of tile, or the first of another size would throw the compiled kernel away.
      List<Slice> passes = new ArrayList<>();
      for (int size = 1, from = 0; size < 2 * ProductTile.TOKENS; from += size, size *= 2) {
        SamplingParams draw =
            size == 1
                ? new SamplingParams(1, 50, 0.9f, 0.5)
                : size == 2 ? SamplingParams.GREEDY : null;
        passes.add(new Slice(tokens, from, from + size, blocks, draw));
      }
      long allocated;
      do {
        long before = threads.getCurrentThreadAllocatedBytes();
        passes.forEach(slice -> backend.run(List.of(slice)));
        allocated = threads.getCurrentThreadAllocatedBytes() - before;
      } while (allocated > COMPILED_BYTES && System.nanoTime() - start < LIMIT.toNanos());
    }
  }

  private static Weights tinyModel(Kernels kernels) {
    Map<String, ?> config =
        Map.of(
            "model_type", "qwen3",
            "num_hidden_layers", LAYERS,
            "hidden_size", 64,
            "intermediate_size", 64,
            "num_attention_heads", 3,
            "num_key_value_heads", 1,
            "head_dim", 32,
            "vocab_size", 130,
            "attention_bias", true,
            "hidden_act", kernels.gelu ? "gelu_pytorch_tanh" : "silu");
    return ConfigFile.of(JsonFile.of(config)).randomWeights(kernels.type);
  }

  private static Backend open(Weights weights, Device host) {
    weights.loadInto((bytes, arena) -> arena.allocate(bytes, Lanes.PAIR_BYTES));
    return new CpuBackend(weights.model(), Placement.whole(host, LAYERS), SETTINGS);
  }
}
