package dev.baton.engine.gpu;

import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.stage.Placement;
import dev.baton.model.Weights;

/**
 * What a drafter takes of the GPU that it shares with its model's first stage.
 *
 * @param blockBytes for each block of the model's pool
 */
public record DrafterMemory(long fixedBytes, long blockBytes) {
  /** Of a second back end: its scratch and its matrix library's workspace. */
  private static final long WORKING_BYTES = 1L << 30;

  public static DrafterMemory ofModel(Weights weights, BackendSettings settings) {
    return new DrafterMemory(weights.bytes() + WORKING_BYTES, kvBytes(weights, settings));
  }

  /**
   * Lowers the model's share, so that the two pools divide what all weights leave of the node's.
   * Settings that fix the size of the pool stay as they are.
   */
  public BackendSettings leaveRoom(BackendSettings settings, Weights model, Placement first) {
    if (settings.kvBlocks() != null) {
      return settings;
    }
    long total = first.device().totalBytes();
    double bytes = settings.gpuMemoryShare() * total - fixedBytes;
    double stagePart = (double) first.layers().count() / first.layers().total();
    double ownPart = blockBytes / (blockBytes + stagePart * kvBytes(model, settings));
    bytes -= ownPart * Math.max(0, bytes - stagePart * model.bytes() - MemoryBudget.RUNTIME_BYTES);
    return settings.withGpuMemoryShare(Math.max(bytes, 1) / total);
  }

  /** A block's keys and values, which are 16-bit. */
  private static long kvBytes(Weights weights, BackendSettings settings) {
    long width = weights.layers().stream().mapToLong(layer -> layer.key().weight().rows()).sum();
    return 2 * width * settings.blockSize() * Short.BYTES;
  }
}
