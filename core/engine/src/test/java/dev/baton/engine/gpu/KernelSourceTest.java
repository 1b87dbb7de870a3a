package dev.baton.engine.gpu;

import static dev.baton.device.Precision.BF16;
import static dev.baton.device.Precision.F16;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.device.DeviceKind;
import dev.baton.device.binding.Toolkit;
import dev.baton.device.compiler.Compiler;
import dev.baton.engine.backend.Reference;
import dev.baton.engine.gpu.sampling.SamplerSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Needs the vendors' real compilers, but no GPU. */
@Tag("slow")
class KernelSourceTest {
  /**
   * Llama-3.1-8B's, the most awkward, that with the widest heads, and awkward ones for the kernels
   * that take only some.
   */
  static final List<Shape> SHAPES =
      List.of(
          new Shape(BF16, 32, 4096, 14336, 32, 8, 128, 128256, 64),
          new Shape(F16, 2, 100, 171, 7, 1, 16, 301, 16),
          new Shape(BF16, 2, 576, 1536, 9, 3, 256, 49152, 256),
          new Shape(F16, 3, 896, 4864, 14, 2, 128, 151936, 16),
          new Shape(BF16, 2, 576, 1536, 3, 3, 128, 49152, 256),
          new Shape(BF16, 2, 576, 1536, 16, 2, 64, 49152, 32));

  private static final Path TOOLS = Reference.TESTDATA.resolveSibling(".tools");

  @TempDir Path cache;

  /** Each target gets one shape, and each compiler gets the first three. */
  @ParameterizedTest
  @CsvSource({
    "ROCM, 6, gfx942, 0",
    "ROCM, 6, gfx90a, 1",
    "ROCM, 6, gfx90a, 2",
    "CUDA, 12, sm_80, 0",
    "CUDA, 12, sm_90a, 2",
    "CUDA, 12, sm_100, 1",
    "CUDA, 13, sm_80, 1",
    "CUDA, 13, sm_90a, 0",
    "CUDA, 13, sm_100, 2",
    "CUDA, 13, sm_100, 5"
  })
  void everyKernelCompiles(DeviceKind kind, int release, String architecture, int shape) {
    Compiler compiler = compiler(kind, release);
    List<Boolean> tunings = kind == DeviceKind.CUDA ? List.of(true, false) : List.of(false);

    List<byte[]> codes =
        tunings.parallelStream()
            .map(tuned -> compiler.compile(source(SHAPES.get(shape), tuned), architecture))
            .toList();

    for (byte[] code : codes) {
      assertThat(new String(code, ISO_8859_1))
          .contains(
              "embed\0",
              "add_bias\0",
              "tap_residual\0",
              "move_features\0",
              "pair_up\0",
              "normalize\0",
              "rotate_and_store\0",
              "attend\0",
              "merge_parts\0",
              "swiglu\0");
    }
  }

  @ParameterizedTest
  @CsvSource({"12, 3", "13, 0"})
  void hoppersKernelCompiles(int release, int shape) {
    byte[] code =
        compiler(DeviceKind.CUDA, release)
            .compile(KernelSource.forHopper(SHAPES.get(shape)), "sm_90a");
    assertThat(new String(code, ISO_8859_1)).contains("attend_wide\0");
  }

  private Compiler compiler(DeviceKind kind, int release) {
    assumeTrue(
        Files.exists(TOOLS.resolve("gpu/installed")) || "true".equals(System.getenv("CI")),
        "run scripts/gpu-tools.sh");
    String folder = TOOLS.resolve(release == 13 ? "gpu-cuda13/lib" : "gpu/lib").toString();
    return new Compiler(
        new Toolkit(kind, Map.of("BATON_" + kind + "_LIB", folder, "XDG_CACHE_HOME", "" + cache)),
        release);
  }

  @Test
  void aHeadThatTheKernelsCannotTileIsRefusedByName() {
    assertThatThrownBy(() -> new Shape(BF16, 26, 3200, 8640, 32, 32, 100, 32000, 64))
        .hasMessageContainingAll("head_dim", "100");
  }

  private static String source(Shape shape, boolean tuned) {
    return KernelSource.of(shape, tuned) + SamplerSource.of(shape.vocabulary(), tuned);
  }
}
