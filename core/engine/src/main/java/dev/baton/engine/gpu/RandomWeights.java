package dev.baton.engine.gpu;

import dev.baton.device.Gpu;
import dev.baton.device.Grid;
import dev.baton.device.Kernel;
import dev.baton.device.Stream;
import dev.baton.model.DType;
import dev.baton.model.RandomValues;
import java.util.List;

/**
 * Draws dummy weights on a GPU, which takes a fraction of a second where the host takes minutes.
 */
final class RandomWeights {
  private static final int THREADS = 256;
  private static final int ELEMENTS_A_THREAD = 16;
  private static final int MAX_GROUPS = 4096;

  private RandomWeights() {}

  /** The kernel rounds once, to 16 bits. What it cannot draw are small vectors. */
  static boolean canDraw(Upload upload) {
    DType stored = upload.tensor().type();
    return upload.tensor().random().isPresent()
        && upload.type() != DType.F32
        && (stored == upload.type() || stored == DType.F32);
  }

  /** Fills whole tensors that are all to have this type, and waits for them. */
  static void draw(List<Upload> uploads, DType type, Gpu gpu, Stream stream) {
    try (Resources owned = new Resources()) {
      Kernel kernel = owned.add(gpu.compile(source(type))).kernel("draw_weights");
      owned.add(stream::synchronize);
      for (Upload upload : uploads) {
        RandomValues values = upload.tensor().random().orElseThrow();
        long groups = Math.ceilDiv(upload.count(), THREADS * ELEMENTS_A_THREAD);
        kernel.launch(
            stream,
            new Grid((int) Math.min(groups, MAX_GROUPS), 1, THREADS),
            upload.target().address(),
            upload.count(),
            values.seed(),
            values.mean(),
            values.amplitude());
      }
    }
  }

  static String source(DType type) {
    return "#define USE_F16 %d\n".formatted(type == DType.F16 ? 1 : 0)
        + KernelFiles.read("primitives.cu", "portable.cu", "random.cu");
  }
}
