package dev.baton.engine.gpu;

import dev.baton.device.Precision;

/** Joins the kernels' files into one unit, with a model's shape as macros ahead of them. */
final class KernelSource {
  private KernelSource() {}

  /** Tuned kernels need NVIDIA's instructions. Their portable twins take the same launches. */
  static String of(Shape shape, boolean tuned) {
    // Each file may use those before it.
    return macros(shape)
        + KernelFiles.read(
            "primitives.cu",
            tuned ? "ptx.cu" : "portable.cu",
            "rope.cu",
            "activations.cu",
            "eagle.cu",
            "tiles.cu",
            tuned ? "attention.cu" : "attention_portable.cu",
            "merge.cu")
        + (tuned && shape.suitsTokenKernel() ? KernelFiles.read("attention_token.cu") : "");
  }

  /** A unit of its own, so that the others are not lost if a compiler fails on it. */
  static String forHopper(Shape shape) {
    return macros(shape)
        + KernelFiles.read(
            "primitives.cu", "ptx.cu", "rope.cu", "tiles.cu", "hopper.cu", "attention_hopper.cu");
  }

  private static String macros(Shape shape) {
    return define("USE_F16", shape.precision() == Precision.F16 ? 1 : 0)
        + define("LAYERS", shape.layers())
        + define("HIDDEN", shape.hidden())
        + define("INTERMEDIATE", shape.intermediate())
        + define("HEADS", shape.heads())
        + define("KV_HEADS", shape.kvHeads())
        + define("HEAD_DIM", shape.headDim())
        + define("BLOCK_SIZE", shape.blockSize())
        + define("STEP_KEYS", shape.stepKeys())
        + define("SWIGLU_RUN", shape.swigluRun())
        + define("TILE_ROWS", Shape.TILE_ROWS)
        + define("NORM_THREADS", Shape.NORM_THREADS)
        + define("ROPE_HEADS", Shape.ROPE_HEADS)
        + define("WIDE_ROWS", Shape.WIDE_ROWS)
        + define("WIDE_THREADS", Shape.WIDE_THREADS)
        + define("WIDE_SHARED_BYTES", Shape.WIDE_SHARED_BYTES);
  }

  private static String define(String name, int value) {
    return "#define " + name + " " + value + "\n";
  }
}
