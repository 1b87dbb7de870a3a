package dev.baton.engine.gpu;

import dev.baton.device.Precision;
import dev.baton.engine.gpu.Tile.Kind;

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
    return attentionPrelude(shape, tuned ? AttentionTuning.AMPERE : AttentionTuning.PORTABLE)
        + KernelFiles.read("attention/merge.cu", "attention/paged.cu")
        + (tuned
            ? KernelFiles.read(
                "attention/softmax.cu", "attention/segments.cu", "attention/ampere.cu")
            : KernelFiles.read("attention/portable.cu"));
  }

  /** A unit of its own, so that the others are not lost if a compiler fails on it. */
  static String forHopper(AttentionShape shape) {
    return define("PROMPT_SHARED_BYTES", HopperAttention.sharedBytes(shape, Kind.PROMPT))
        + define("TOKEN_SHARED_BYTES", HopperAttention.sharedBytes(shape, Kind.TOKEN))
        + define("MAP_ROWS", HopperAttention.MAP_ROWS)
        + attentionPrelude(shape, AttentionTuning.HOPPER)
        + KernelFiles.read(
            "hopper.cu",
            "attention/softmax.cu",
            "attention/segments.cu",
            "attention/panels.cu",
            "attention/kv_ring.cu",
            "attention/consumer.cu",
            "attention/hopper.cu");
  }

  private static String attentionPrelude(AttentionShape shape, AttentionTuning tuning) {
    return define("LAYERS", shape.layers())
        + define("HEADS", shape.heads())
        + define("KV_HEADS", shape.kvHeads())
        + define("HEAD_DIM", shape.headDim())
        + define("WINDOW", shape.cache().window().orElse(0))
        + define("BLOCK_SIZE", shape.blockSize())
        + define("STEP_KEYS", tuning.stepKeys(shape))
        + define("PROMPT_ROWS", tuning.rows(shape, Kind.PROMPT))
        + define("ATTENTION_THREADS", AttentionTuning.THREADS)
        + define("SHORT_SEGMENT", Segments.SHORT)
        + define("LONG_SEGMENT", Segments.LONG)
        + define("MAX_SEGMENT", Segments.of(shape).maxKeys())
        + define("HEAD_LANES", AttentionShape.HEAD_LANES)
        + define("MAX_ROPE_THREADS", AttentionShape.MAX_ROPE_THREADS)
        + prelude(shape.precision(), tuning != AttentionTuning.PORTABLE)
        + KernelFiles.read("rope.cu", "attention/tiles.cu");
  }

  static String prelude(Precision precision, boolean tuned) {
    return define("USE_F16", precision == Precision.F16 ? 1 : 0)
        + KernelFiles.read("primitives.cu", tuned ? "ptx.cu" : "portable.cu", "tokens.cu");
  }

  private static String define(String name, int value) {
    return "#define " + name + " " + value + "\n";
  }
}
