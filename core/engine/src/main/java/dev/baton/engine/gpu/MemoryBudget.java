package dev.baton.engine.gpu;

import dev.baton.device.DeviceException;
import dev.baton.engine.backend.BackendSettings;

/**
 * Decides how many blocks fit beside a model. It goes by a share of the card's total, not by what
 * is free, so processes that share a card get the same pools in whatever order they start.
 *
 * @param modelBytes weights and scratch
 */
record MemoryBudget(long totalBytes, long freeBytes, long modelBytes, long blockBytes) {
  /** Left in the share for the context, the kernels and the matrix library's workspace. */
  static final long RUNTIME_BYTES = 1L << 30;

  /** A very small model would otherwise get millions of blocks, each tracked on the heap. */
  static final int MAX_DEFAULT_BLOCKS = 1 << 17;

  /**
   * The size of the pool. A size that the settings give is bound only by free memory.
   *
   * @throws DeviceException saying how much is needed
   */
  int blocks(BackendSettings settings) {
    Integer given = settings.kvBlocks();
    int blocks = given != null ? given : blocksInShare(settings.gpuMemoryShare());
    if (modelBytes + blocks * blockBytes > freeBytes) {
      throw new DeviceException(
          "the model needs %s of GPU memory and its %,d KV blocks %s, but %s of %s are free; lower %s or stop what else uses the GPU"
              .formatted(
                  gib(modelBytes),
                  blocks,
                  gib(blocks * blockBytes),
                  gib(freeBytes),
                  gib(totalBytes),
                  given != null ? "--kv-blocks" : "--gpu-memory-utilization"));
    }
    return blocks;
  }

  private int blocksInShare(double share) {
    long shareBytes = (long) (share * totalBytes);
    long fixedBytes = modelBytes + RUNTIME_BYTES;
    if (fixedBytes + blockBytes > shareBytes) {
      throw new DeviceException(
          "the model needs %s of GPU memory before any KV cache, but this node's share is %s of %s; raise --gpu-memory-utilization, run fewer nodes on the GPU or take a smaller model"
              .formatted(gib(fixedBytes), gib(shareBytes), gib(totalBytes)));
    }
    return (int) Math.min((shareBytes - fixedBytes) / blockBytes, MAX_DEFAULT_BLOCKS);
  }

  private static String gib(long bytes) {
    return "%.1f GiB".formatted(bytes / 0x1p30);
  }
}
