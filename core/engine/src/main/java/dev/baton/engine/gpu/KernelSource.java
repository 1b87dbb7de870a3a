package dev.baton.engine.gpu;

import dev.baton.device.Precision;

/**
 * Joins the kernels' files into units, with a shape as macros ahead of them. Each file may use
 * those before it. Tuned kernels need NVIDIA's instructions, and their portable twins take the same
 * launches.
 */
final class KernelSource {
  private KernelSource() {}

  /** The kernels that take each row by itself. */
  static String forRows(Precision precision, int hidden, boolean tuned) {
    return define("HIDDEN", hidden)
        + define("NORM_THREADS", RowKernels.NORM_THREADS)
        + define("MANY_NORM_THREADS", RowKernels.MANY_NORM_THREADS)
        + define("GLU_RUN", RowKernels.GLU_RUN)
        + prelude(precision, tuned)
        + KernelFiles.read(
            "residual.cu", "activation.cu", "glu.cu", "eagle.cu", "products/digest.cu");
  }

  static String forAttention(AttentionShape shape, boolean tuned) {
    return attentionPrelude(shape, tuned)
        + KernelFiles.read(tuned ? "attention.cu" : "attention_portable.cu", "merge.cu")
        + (tuned && shape.suitsTokenKernel() ? KernelFiles.read("attention_token.cu") : "");
  }

  /** A unit of its own, so that the others are not lost if a compiler fails on it. */
  static String forHopper(AttentionShape shape) {
    return attentionPrelude(shape, true) + KernelFiles.read("hopper.cu", "attention_hopper.cu");
  }

  private static String attentionPrelude(AttentionShape shape, boolean tuned) {
    return define("LAYERS", shape.layers())
        + define("HEADS", shape.heads())
        + define("KV_HEADS", shape.kvHeads())
        + define("HEAD_DIM", shape.headDim())
        + define("WINDOW", shape.cache().window().orElse(0))
        + define("BLOCK_SIZE", shape.blockSize())
        + define("STEP_KEYS", shape.stepKeys())
        + define("TILE_ROWS", AttentionShape.TILE_ROWS)
        + define("HEAD_LANES", AttentionShape.HEAD_LANES)
        + define("MAX_ROPE_THREADS", AttentionShape.MAX_ROPE_THREADS)
        + define("WARP_KEYS", AttentionShape.WARP_KEYS)
        + define("WIDE_ROWS", AttentionShape.WIDE_ROWS)
        + define("WIDE_KEYS", AttentionShape.WIDE_KEYS)
        + define("WIDE_THREADS", AttentionShape.WIDE_THREADS)
        + define("WIDE_SHARED_BYTES", AttentionShape.WIDE_SHARED_BYTES)
        + prelude(shape.precision(), tuned)
        + KernelFiles.read("rope.cu", "tiles.cu");
  }

  static String prelude(Precision precision, boolean tuned) {
    return define("USE_F16", precision == Precision.F16 ? 1 : 0)
        + KernelFiles.read("primitives.cu", tuned ? "ptx.cu" : "portable.cu", "tokens.cu");
  }

  private static String define(String name, int value) {
    return "#define " + name + " " + value + "\n";
  }
}
