package dev.baton.engine.gpu;

import dev.baton.device.Precision;
import dev.baton.model.block.CacheSpec;

/**
 * What the attention kernels are compiled for.
 *
 * @param precision of activations and the KV cache
 * @param heads of queries
 * @param layers how many of the cache group's layers the stage has, and so a block of its region
 */
record AttentionShape(Precision precision, int heads, CacheSpec cache, int layers, int blockSize) {
  /** Rows of queries that one group of threads attends for: 16 for each of its warps. */
  static final int TILE_ROWS = 64;

  /** Keys that a warp of the kernel for single tokens takes at a time. */
  static final int WARP_KEYS = 16;

  // Hopper's kernel takes more rows at a time, and most of a multiprocessor's shared memory.
  static final int WIDE_ROWS = 128;
  static final int WIDE_KEYS = 128;
  static final int WIDE_THREADS = 384;
  static final int WIDE_SHARED_BYTES = 200 << 10;

  static final int WARP = 32;

  /** Lanes that rotate one head. */
  static final int HEAD_LANES = 8;

  static final int MAX_ROPE_THREADS = 512;

  AttentionShape {
    if (cache.headDim() % 16 != 0 || cache.headDim() > 256) {
      throw new IllegalArgumentException(
          "on a GPU head_dim must be a multiple of 16 up to 256, and this model's is %d; run with --device cpu"
              .formatted(cache.headDim()));
    }
  }

  int kvHeads() {
    return cache.kvHeads();
  }

  int headDim() {
    return cache.headDim();
  }

  /** Query heads for each KV head. */
  int group() {
    return heads / kvHeads();
  }

  int queryWidth() {
    return heads * headDim();
  }

  int qkvHeads() {
    return heads + 2 * kvHeads();
  }

  /** A token's rows must fit the 8 columns of a product, and its heads the registers. */
  boolean suitsTokenKernel() {
    return group() <= 8 && (headDim() == 64 || headDim() == 128);
  }

  boolean suitsWideKernel() {
    return headDim() == 128;
  }

  /** What one part of a split tile leaves, over all KV heads. */
  long partBytes() {
    return (long) kvHeads() * TILE_ROWS * (headDim() + 2) * Float.BYTES;
  }

  /** Keys in one step of attention; they and their values must fit 48 KiB of shared memory. */
  int stepKeys() {
    return headDim() <= 128 ? 64 : 32;
  }

  /** One layer's keys and values within a block. */
  long layerBytes() {
    return cache.tokenBytes() * blockSize;
  }
}
