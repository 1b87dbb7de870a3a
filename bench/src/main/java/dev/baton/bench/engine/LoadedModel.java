package dev.baton.bench.engine;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.device.Gpu;
import dev.baton.engine.Backends;
import dev.baton.engine.EngineLimits;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.draft.Speculation;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import java.io.IOException;
import java.time.Duration;

/** A model on the first device of a kind, set up as a node's is by default. */
record LoadedModel(Device device, Backend backend, EngineLimits limits) {
  private static final int BLOCK_SIZE = 64;

  /** More than a node's, so that the largest batch of a 60 GB model fits a card of 80 GB. */
  private static final double GPU_MEMORY_SHARE = 0.95;

  interface Use<T> {
    T apply(LoadedModel loaded) throws IOException;
  }

  /** With room for at least so many sequences, and so many tokens in one if the model allows. */
  static <T> T during(
      ModelFolder model, DeviceKind kind, int threads, int sequences, int tokens, Use<T> use)
      throws IOException {
    int chunk = BackendSettings.usualBatchTokens(kind);
    int longest = Math.min(model.config().maxPositions(), tokens);
    try (Weights weights = model.mapWeights();
        Device device = Devices.open(kind, 0);
        Backend backend =
            Backends.open(
                weights,
                device,
                new BackendSettings(
                    BLOCK_SIZE,
                    null,
                    GPU_MEMORY_SHARE * freeShare(device),
                    chunk,
                    batch(device, sequences) + Speculation.EXTRA_SLICES,
                    longest,
                    threads))) {
      int batch = batch(device, sequences);
      EngineLimits limits =
          new EngineLimits(
              model.config().vocabSize(),
              chunk,
              batch,
              Math.min(longest, backend.layout().longestSequence()),
              batch,
              Long.MAX_VALUE,
              Duration.ofHours(1));
      return use.apply(new LoadedModel(device, backend, limits));
    }
  }

  private static int batch(Device device, int least) {
    return Math.max(least, BackendSettings.usualSequences(device, GPU_MEMORY_SHARE));
  }

  /** Another process may hold part of the card. */
  private static double freeShare(Device device) {
    return device instanceof Gpu gpu ? (double) gpu.freeBytes() / gpu.totalBytes() : 1;
  }
}
