package dev.baton.engine.backend;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import org.jspecify.annotations.Nullable;

/**
 * The bounds that a back end allocates for.
 *
 * @param blockSize tokens in a block: a power of two, so that kernels' tiles never straddle blocks
 * @param kvBlocks the size of the first group's pool; null leaves it to the back end
 * @param gpuMemoryShare the part of a GPU's memory that this process may fill, weights included
 * @param maxBatchTokens the most positions in one pass
 * @param maxSequences the most slices in one pass
 * @param maxModelLength the most positions in one sequence
 * @param threads for a pass on the CPU
 * @param oneTable whether all groups are read through one table, and so need equal pools
 * @param batchFirst whether windowed pools keep their room, even if the longest sequence then does
 *     not fit
 */
public record BackendSettings(
    int blockSize,
    @Nullable Integer kvBlocks,
    double gpuMemoryShare,
    int maxBatchTokens,
    int maxSequences,
    int maxModelLength,
    int threads,
    boolean oneTable,
    boolean batchFirst) {

  public BackendSettings {
    require(
        Integer.bitCount(blockSize) == 1 && blockSize >= 16 && blockSize <= 256,
        "--block-size must be 16, 32, 64, 128 or 256");
    require(kvBlocks == null || kvBlocks > 0, "--kv-blocks must be at least 1");
    require(
        gpuMemoryShare > 0 && gpuMemoryShare <= 1,
        "--gpu-memory-utilization must be above 0 and at most 1");
    require(maxBatchTokens > 0, "--max-num-batched-tokens must be at least 1");
    require(maxSequences > 0, "--max-num-seqs must be at least 1");
    require(maxModelLength > 1, "--max-model-len must be at least 2");
    require(threads > 0, "--threads must be at least 1");
  }

  public BackendSettings(
      int blockSize,
      @Nullable Integer kvBlocks,
      double gpuMemoryShare,
      int maxBatchTokens,
      int maxSequences,
      int maxModelLength,
      int threads) {
    this(
        blockSize,
        kvBlocks,
        gpuMemoryShare,
        maxBatchTokens,
        maxSequences,
        maxModelLength,
        threads,
        false,
        false);
  }

  /** A node's default. It keeps a pass to about a second on a CPU core, and a GPU busy. */
  public static int usualBatchTokens(DeviceKind kind) {
    return kind == DeviceKind.CPU ? 128 : 4096;
  }

  /**
   * A node's default. On a GPU it grows with the node's share of the card, and so with its pool.
   */
  public static int usualSequences(Device device, double gpuMemoryShare) {
    if (device.kind() == DeviceKind.CPU) {
      return 32;
    }
    double gib = gpuMemoryShare * device.totalBytes() / (1L << 30);
    return gib >= 48 ? 512 : gib >= 24 ? 256 : 128;
  }

  public BackendSettings withKvBlocks(int blocks) {
    return new BackendSettings(
        blockSize,
        blocks,
        gpuMemoryShare,
        maxBatchTokens,
        maxSequences,
        maxModelLength,
        threads,
        oneTable,
        batchFirst);
  }

  /** For a drafter, whose state lies under the block numbers of one table of its model. */
  public BackendSettings withOneTable(int blocks) {
    return new BackendSettings(
        blockSize,
        blocks,
        gpuMemoryShare,
        maxBatchTokens,
        maxSequences,
        maxModelLength,
        threads,
        true,
        batchFirst);
  }

  public BackendSettings withGpuMemoryShare(double share) {
    return new BackendSettings(
        blockSize,
        kvBlocks,
        share,
        maxBatchTokens,
        maxSequences,
        maxModelLength,
        threads,
        oneTable,
        batchFirst);
  }

  public BackendSettings withMaxSequences(int slices) {
    return new BackendSettings(
        blockSize,
        kvBlocks,
        gpuMemoryShare,
        maxBatchTokens,
        slices,
        maxModelLength,
        threads,
        oneTable,
        batchFirst);
  }

  public BackendSettings withBatchFirst() {
    return new BackendSettings(
        blockSize,
        kvBlocks,
        gpuMemoryShare,
        maxBatchTokens,
        maxSequences,
        maxModelLength,
        threads,
        oneTable,
        true);
  }

  private static void require(boolean holds, String message) {
    if (!holds) {
      throw new IllegalArgumentException(message);
    }
  }
}
