package dev.baton.engine.gpu;

import dev.baton.device.DeviceException;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvGroup;
import dev.baton.engine.backend.PoolSizes;
import java.util.List;

/**
 * Decides how many blocks fit beside a model. It goes by a share of the card's total, not by what
 * is free, so processes that share a card get the same pools in whatever order they start.
 *
 * @param modelBytes weights and scratch
 * @param groups with the bytes that this card holds of each block
 */
record MemoryBudget(long totalBytes, long freeBytes, long modelBytes, List<KvGroup> groups) {
  /** Left in the share for the context, the kernels and the matrix library's workspace. */
  static final long RUNTIME_BYTES = 1L << 30;

  /** A very small model would otherwise get millions of blocks, each tracked on the heap. */
  static final int MAX_DEFAULT_BLOCKS = 1 << 17;

  /**
   * The most blocks that the card's share has room for, or those that the settings give, which only
   * free memory bounds.
   *
   * @throws DeviceException saying how much is needed
   */
  List<KvGroup> pools(BackendSettings settings) {
    long shareBytes = (long) (settings.gpuMemoryShare() * totalBytes);
    long fixedBytes = modelBytes + RUNTIME_BYTES;
    List<KvGroup> pools =
        new PoolSizes(groups, settings).within(shareBytes - fixedBytes, MAX_DEFAULT_BLOCKS);
    if (settings.kvBlocks() == null && fixedBytes + PoolSizes.bytes(pools) > shareBytes) {
      throw new DeviceException(
          "the model needs %s of GPU memory before any KV cache, but this node's share is %s of %s; raise --gpu-memory-utilization, run fewer nodes on the GPU or take a smaller model"
              .formatted(gib(fixedBytes), gib(shareBytes), gib(totalBytes)));
    }
    return requireFree(pools, settings);
  }

  private List<KvGroup> requireFree(List<KvGroup> pools, BackendSettings settings) {
    if (modelBytes + PoolSizes.bytes(pools) > freeBytes) {
      throw new DeviceException(
          "the model needs %s of GPU memory and its %,d KV blocks %s, but %s of %s are free; lower %s or stop what else uses the GPU"
              .formatted(
                  gib(modelBytes),
                  pools.getFirst().blocks(),
                  gib(PoolSizes.bytes(pools)),
                  gib(freeBytes),
                  gib(totalBytes),
                  settings.kvBlocks() != null ? "--kv-blocks" : "--gpu-memory-utilization"));
    }
    return pools;
  }

  private static String gib(long bytes) {
    return "%.1f GiB".formatted(bytes / 0x1p30);
  }
}
