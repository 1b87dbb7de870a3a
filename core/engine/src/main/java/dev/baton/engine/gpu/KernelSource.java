package dev.baton.engine.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.device.Precision;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;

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
    source.define("SAMPLE_THREADS", Shape.SAMPLE_THREADS);
    // Each may use those before it.
    List.of(
            "primitives.cu",
            tuned ? "ptx.cu" : "portable.cu",
            "rope.cu",
            "activations.cu",
            "tiles.cu",
            tuned ? "attention.cu" : "attention_portable.cu",
            "merge.cu",
            "sampling.cu")
        .forEach(source::include);
    return source.text.toString();
  }

  private void define(String name, int value) {
    text.append("#define " + name + " " + value + "\n");
  }

  private void include(String file) {
    try (InputStream in =
        Objects.requireNonNull(KernelSource.class.getResourceAsStream(file), file)) {
      text.append("#line 1 \"" + file + "\"\n").append(new String(in.readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
