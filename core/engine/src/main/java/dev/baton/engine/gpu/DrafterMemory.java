package dev.baton.engine.gpu;

import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvGroup;
import dev.baton.engine.backend.PoolSizes;
import dev.baton.engine.stage.Placement;
import dev.baton.model.Weights;
import dev.baton.model.block.CacheGroup;
import dev.baton.model.block.Model;
import java.util.ArrayList;
import java.util.List;

/**
 * What a drafter takes of the GPU that it shares with its model's first stage.
 *
 * @param blockBytes for each block of the model's first pool
 */
public record DrafterMemory(long fixedBytes, long blockBytes) {
  /** Of a second back end: its scratch and its matrix library's workspace. */
  private static final long WORKING_BYTES = 1L << 30;

  public static DrafterMemory ofModel(Weights weights, BackendSettings settings) {
    long sampling =
        SampleMemory.bytesBesideLogits(settings.maxSequences(), weights.model().head().rows());
    return new DrafterMemory(
        weights.bytes() + WORKING_BYTES + sampling, kvBytes(weights.model(), settings));
  }

  /**
   * Lowers the model's share, so that the pools of both divide what all weights leave of the
   * node's. Settings that fix the size of the pool stay as they are.
   */
  public BackendSettings leaveRoom(BackendSettings settings, Weights model, Placement first) {
    if (settings.kvBlocks() != null) {
      return settings;
    }
    long total = first.device().totalBytes();
    long bytes = (long) (settings.gpuMemoryShare() * total) - fixedBytes;
    long weightBytes = model.bytes() * first.layers().count() / first.layers().total();
    List<CacheGroup> own =
        model.model().cacheGroups().stream()
            .map(group -> group.within(first.layers().from(), first.layers().to()))
            .toList();
    List<KvGroup> both = new ArrayList<>(KvGroup.allUnsized(own, settings.blockSize()));
    KvGroup shared = both.getFirst();
    both.set(0, KvGroup.unsized(shared.window(), shared.blockBytes() + blockBytes));
    List<KvGroup> pools =
        new PoolSizes(both, settings)
            .within(
                bytes - weightBytes - MemoryBudget.RUNTIME_BYTES, MemoryBudget.MAX_DEFAULT_BLOCKS);
    bytes -= pools.getFirst().blocks() * blockBytes;
    return settings.withGpuMemoryShare((double) Math.max(bytes, 1) / total);
  }

  /** Of one block in every group. */
  static long kvBytes(Model model, BackendSettings settings) {
    return model.cacheGroups().stream()
        .mapToLong(group -> group.blockBytes(settings.blockSize()))
        .sum();
  }
}
