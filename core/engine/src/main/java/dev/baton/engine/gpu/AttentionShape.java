package dev.baton.engine.gpu;

import dev.baton.device.Precision;
import dev.baton.model.block.CacheSpec;

/**
 * What the attention kernels are compiled for.
 *
 * @param precision of activations and the KV cache
 * @param heads of queries
 * @param layers how many of the cache group's layers the stage has, and so a block of its region
 * @param firstPosition no query sees a position before it
 */
record AttentionShape(
    Precision precision, int heads, CacheSpec cache, int layers, int blockSize, int firstPosition) {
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

  /** The first key that the token at this position sees. */
  int firstVisible(int position) {
    return Math.max(firstPosition, cache.firstVisible(position));
  }

  /** A token's row of the fused projection. */
  long qkvBytes() {
    return (long) qkvHeads() * headDim() * Short.BYTES;
  }

  /** One row's partial result for one segment, over all KV heads. */
  long partialBytes() {
    return (long) kvHeads() * (headDim() + 2) * Float.BYTES;
  }

  /** One layer's keys and values within a block. */
  long layerBytes() {
    return cache.tokenBytes() * blockSize;
  }
}
