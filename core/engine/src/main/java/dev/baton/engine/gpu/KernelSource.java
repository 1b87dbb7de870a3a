package dev.baton.engine.gpu;

import dev.baton.device.Precision;
import java.util.List;

/** Joins the kernels' files into one unit, with a model's shape as macros ahead of them. */
final class KernelSource {

  private final StringBuilder text = new StringBuilder();

  private KernelSource() {}

  /** Tuned kernels need NVIDIA's instructions. Their portable twins take the same launches. */
  static String of(Shape shape, boolean tuned) {
    KernelSource source = new KernelSource();
    source.define("USE_F16", shape.precision() == Precision.F16 ? 1 : 0);
    source.define("LAYERS", shape.layers());
    source.define("HIDDEN", shape.hidden());
    source.define("INTERMEDIATE", shape.intermediate());
    source.define("HEADS", shape.heads());
    source.define("KV_HEADS", shape.kvHeads());
    source.define("HEAD_DIM", shape.headDim());
    source.define("VOCABULARY", shape.vocabulary());
    source.define("BLOCK_SIZE", shape.blockSize());
    source.define("STEP_KEYS", shape.stepKeys());
    source.define("SWIGLU_RUN", shape.swigluRun());
    source.define("TILE_ROWS", Shape.TILE_ROWS);
    source.define("NORM_THREADS", Shape.NORM_THREADS);
    // Each may use those before it.
    List.of(
            "primitives.cu",
            tuned ? "ptx.cu" : "portable.cu",
            "rope.cu",
            "activations.cu",
            "tiles.cu",
            tuned ? "attention.cu" : "attention_portable.cu",
            "merge.cu")
        .forEach(source::include);
    return source.text.toString();
  }

  private void define(String name, int value) {
    text.append("#define " + name + " " + value + "\n");
  }

  private void include(String file) {
    text.append(KernelFiles.read(file));
  }
}
