package dev.baton.engine.gpu;

import dev.baton.device.Precision;
import dev.baton.model.ModelConfig;

/**
 * What the kernels are compiled for.
 *
 * @param precision of matrices, activations and the KV cache
 */
record Shape(
    Precision precision,
    int layers,
    int hidden,
    int intermediate,
    int heads,
    int kvHeads,
    int headDim,
    int vocabulary,
    int blockSize) {

  /** Rows of queries that one group of threads attends for: 16 for each of its warps. */
  static final int TILE_ROWS = 64;

  // Hopper's kernel takes more rows at a time, and most of a multiprocessor's shared memory.
  static final int WIDE_ROWS = 128;
  static final int WIDE_THREADS = 384;
  static final int WIDE_SHARED_BYTES = 200 << 10;

  static final int WARP = 32;
  static final int NORM_THREADS = 512;

  /** Heads that one warp rotates. */
  static final int ROPE_HEADS = 3;

  Shape {
    if (headDim % 16 != 0 || headDim > 256) {
      throw new IllegalArgumentException(
          "on a GPU head_dim must be a multiple of 16 up to 256, and this model's is %d; run with --device cpu"
              .formatted(headDim));
    }
    if (hidden % 4 != 0) {
      throw new IllegalArgumentException(
          "on a GPU hidden_size must be a multiple of 4, and this model's is %d; run with --device cpu"
              .formatted(hidden));
    }
  }

  static Shape of(ModelConfig config, Precision precision, int layers, int blockSize) {
    return new Shape(
        precision,
        layers,
        config.hiddenSize(),
        config.intermediateSize(),
        config.heads(),
        config.kvHeads(),
        config.headDim(),
        config.vocabSize(),
        blockSize);
  }

  /** Query heads for each KV head. */
  int group() {
    return heads / kvHeads;
  }

  int queryWidth() {
    return heads * headDim;
  }

  int qkvHeads() {
    return heads + 2 * kvHeads;
  }

  /** A token's rows must fit the 8 columns of a product, and its heads the registers. */
  boolean suitsTokenKernel() {
    return group() <= 8 && (headDim == 64 || headDim == 128);
  }

  boolean suitsWideKernel() {
    return headDim == 128;
  }

  /** What one part of a split tile leaves, over all KV heads. */
  long partBytes() {
    return (long) kvHeads * TILE_ROWS * (headDim + 2) * Float.BYTES;
  }

  /** Keys in one step of attention; they and their values must fit 48 KiB of shared memory. */
  int stepKeys() {
    return headDim <= 128 ? 64 : 32;
  }

  /** Elements that a thread of SwiGLU takes: 16 bytes, if rows are aligned for that. */
  int swigluRun() {
    return Math.min(8, Integer.lowestOneBit(intermediate));
  }

  /** One layer's keys and values within a block. */
  long layerBytes() {
    return 2L * kvHeads * blockSize * headDim * precision.bytes();
  }

  long blockBytes() {
    return layers * layerBytes();
  }
}
