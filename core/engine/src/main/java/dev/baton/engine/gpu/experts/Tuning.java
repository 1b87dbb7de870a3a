package dev.baton.engine.gpu.experts;

import dev.baton.device.Gpu;
import dev.baton.device.Precision;
import dev.baton.engine.gpu.KernelFiles;
import java.util.Arrays;
import java.util.List;

/** The sets of kernels for experts. Each is one unit of source. */
enum Tuning {
  PORTABLE(64, 128, 0, 72),
  /** Tensor cores of any NVIDIA card. */
  AMPERE(64, 128, 0, 72),
  HOPPER(160, 384, 227 * 1024, 288);

  static final int ROUTE_THREADS = 256;
  static final int FEW_THREADS = 128;

  /** The most pairs that a group of a product takes. */
  final int tilePairs;

  final int productThreads;
  final int productSharedBytes;

  /** The most rows for which the router's product has narrow groups. */
  final int narrowRows;

  Tuning(int tilePairs, int productThreads, int productSharedBytes, int narrowRows) {
    this.tilePairs = tilePairs;
    this.productThreads = productThreads;
    this.productSharedBytes = productSharedBytes;
    this.narrowRows = narrowRows;
  }

  /** The tuned sets that may run, the fastest first. Hopper's takes only whole panels. */
  static List<Tuning> candidates(Gpu gpu, ExpertShape shape) {
    if (!gpu.takesTunedKernels()) {
      return List.of();
    }
    boolean whole = shape.hidden() % 256 == 0 && shape.intermediate() % 128 == 0;
    return gpu.isHopper() && whole ? List.of(HOPPER, AMPERE) : List.of(AMPERE);
  }

  /** Under any routing. */
  int maxTiles(ExpertShape shape, int rows) {
    int pairs = rows * shape.topK();
    return Math.min(pairs, shape.experts() + pairs / tilePairs);
  }

  String source(ExpertShape shape) {
    // Each file may use those before it.
    return macros(shape)
        + KernelFiles.read(
            "primitives.cu",
            this == PORTABLE ? "portable.cu" : "ptx.cu",
            "streaming.cu",
            "activation.cu")
        + own("common", "routing", "tiles")
        + switch (this) {
          case PORTABLE -> own("logits_portable", "products");
          case AMPERE -> own("few", "logits", "products");
          case HOPPER ->
              KernelFiles.read("hopper.cu", "wgmma.cu", "panel_map.cu")
                  + own("few", "logits", "ring", "panel", "products_hopper");
        };
  }

  private String macros(ExpertShape shape) {
    return define("USE_F16", shape.precision() == Precision.F16)
        + define("HIDDEN", shape.hidden())
        + define("INTERMEDIATE", shape.intermediate())
        + define("EXPERTS", shape.experts())
        + define("TOP_K", shape.topK())
        + define("RENORMALIZE", shape.renormalize())
        + define("USE_GELU", shape.gelu())
        + define("TUNED", this != PORTABLE)
        + define("HOPPER", this == HOPPER)
        + define("ROUTE_THREADS", ROUTE_THREADS)
        + define("FEW_THREADS", FEW_THREADS)
        + define("TILE_PAIRS", tilePairs)
        + define("PRODUCT_THREADS", productThreads)
        + define("PRODUCT_SHARED_BYTES", productSharedBytes);
  }

  private static String own(String... names) {
    return KernelFiles.read(
        Arrays.stream(names).map(name -> "experts/" + name + ".cu").toArray(String[]::new));
  }

  private static String define(String name, boolean value) {
    return define(name, value ? 1 : 0);
  }

  private static String define(String name, int value) {
    return "#define " + name + " " + value + "\n";
  }
}
