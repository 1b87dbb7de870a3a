package dev.baton.bench.steps;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.engine.Backends;
import dev.baton.engine.EngineLimits;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.cost.Calibration;
import dev.baton.model.ModelConfig;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import dev.baton.protocol.cost.StepTimes;
import java.time.Duration;
import java.util.function.Consumer;

/** Profiles a back end that is set up as a node's is by default. */
public final class StepBench {
  private static final int BLOCK_SIZE = 64;
  private static final double GPU_MEMORY_SHARE = 0.9;

  private StepBench() {}

  /** Runs on the first device of the kind. {@code name} and {@code revision} are only recorded. */
  public static NodeProfile run(
      ModelFolder model,
      String name,
      String revision,
      DeviceKind kind,
      int threads,
      Consumer<String> progress) {
    ModelConfig config = model.config();
    int batchTokens = BackendSettings.usualBatchTokens(kind);
    try (Weights weights = model.mapWeights();
        Device device = Devices.open(kind, 0);
        Backend backend = Backends.open(weights, device, settings(device, config, threads))) {
      KvLayout pool = backend.layout();
      NodeProfile.Sizes sizes =
          new NodeProfile.Sizes(
              config.maxPositions(),
              pool.blockSize(),
              pool.blockBytes(),
              NodeProfile.Window.allOf(pool),
              pool.blocks(),
              BackendSettings.usualSequences(device, GPU_MEMORY_SHARE),
              batchTokens);
      EngineLimits limits =
          new EngineLimits(
              config.vocabSize(),
              2 * batchTokens,
              sizes.maxNumSeqs(),
              sizes.longestRequest(),
              0,
              0,
              Duration.ZERO);
      StepTimes times = new Calibration(backend, kind, limits).thorough(progress);
      return new NodeProfile(
          NodeProfile.VERSION,
          new NodeProfile.Subject(name, revision, kind, device.name(), threads),
          sizes,
          times);
    }
  }

  private static BackendSettings settings(Device device, ModelConfig config, int threads) {
    return new BackendSettings(
            BLOCK_SIZE,
            null,
            GPU_MEMORY_SHARE,
            2 * BackendSettings.usualBatchTokens(device.kind()),
            BackendSettings.usualSequences(device, GPU_MEMORY_SHARE),
            config.maxPositions(),
            threads)
        .withBatchFirst();
  }
}
