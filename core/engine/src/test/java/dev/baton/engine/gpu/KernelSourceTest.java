package dev.baton.engine.gpu;

import static dev.baton.device.Precision.BF16;
import static dev.baton.device.Precision.F16;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.device.DeviceKind;
import dev.baton.device.Precision;
import dev.baton.device.binding.Toolkit;
import dev.baton.device.compiler.Compiler;
import dev.baton.engine.backend.Reference;
import dev.baton.engine.gpu.experts.ExpertShape;
import dev.baton.engine.gpu.experts.ExpertSources;
import dev.baton.engine.gpu.sampling.SamplerSource;
import dev.baton.model.DType;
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
   * that take only some. Then with windows: Gemma 3 27B's and 4B's, and one shorter than a tile.
   */
  static final List<AttentionShape> SHAPES =
      List.of(
          Shapes.of(BF16, 32, 32, 8, 128, 64),
          Shapes.of(F16, 2, 7, 1, 16, 16),
          Shapes.of(BF16, 2, 9, 3, 256, 256),
          Shapes.of(F16, 3, 14, 2, 128, 16),
          Shapes.of(BF16, 2, 3, 3, 128, 256),
          Shapes.of(BF16, 2, 16, 2, 64, 32),
          Shapes.windowed(Shapes.of(BF16, 52, 32, 16, 128, 16), 1024),
          Shapes.windowed(Shapes.of(BF16, 29, 8, 4, 256, 64), 1024),
          Shapes.windowed(Shapes.of(F16, 2, 3, 3, 128, 256), 37));

  private static final Path TOOLS = Reference.TESTDATA.resolveSibling(".tools");

  @TempDir Path cache;

  /** Each target gets one shape, and each compiler gets a window and the widest heads. */
  @ParameterizedTest
  @CsvSource({
    "ROCM, 6, gfx942, 0, 4096, 128256",
    "ROCM, 6, gfx90a, 1, 100, 301",
    "ROCM, 6, gfx90a, 7, 576, 49152",
    "CUDA, 12, sm_80, 6, 4096, 128256",
    "CUDA, 12, sm_90a, 2, 576, 49152",
    "CUDA, 12, sm_100, 1, 100, 301",
    "CUDA, 13, sm_80, 1, 100, 301",
    "CUDA, 13, sm_90a, 0, 4096, 128256",
    "CUDA, 13, sm_100, 7, 576, 49152",
    "CUDA, 13, sm_100, 5, 576, 49152"
  })
  void everyKernelCompiles(
      DeviceKind kind, int release, String architecture, int shape, int hidden, int vocabulary) {
    Compiler compiler = compiler(kind, release);
    List<Boolean> tunings = kind == DeviceKind.CUDA ? List.of(true, false) : List.of(false);

    List<byte[]> codes =
        tunings.parallelStream()
            .map(tuned ->
                compiler.compile(
                    source(SHAPES.get(shape), hidden, vocabulary, tuned), architecture))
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
              "normalize_many\0",
              "rotate_and_store\0",
              "attend\0",
              "merge_segments\0",
              "add_normalized\0",
              "silu_and_mul\0",
              "gelu_tanh_and_mul\0");
    }
  }

  @ParameterizedTest
  @CsvSource({"12, 3", "12, 5", "13, 7"})
  void hoppersKernelsCompile(int release, int shape) {
    byte[] code =
        compiler(DeviceKind.CUDA, release)
            .compile(KernelSource.forHopper(SHAPES.get(shape)), "sm_90a");
    assertThat(new String(code, ISO_8859_1)).contains("attend\0", "attend_token\0");
  }

  @ParameterizedTest
  @CsvSource({"ROCM, 6, gfx942, F16", "CUDA, 13, sm_90a, BF16"})
  void theKernelForDummyWeightsCompiles(
      DeviceKind kind, int release, String architecture, DType type) {
    byte[] code = compiler(kind, release).compile(RandomWeights.source(type), architecture);
    assertThat(new String(code, ISO_8859_1)).contains("draw_weights\0");
  }

  @ParameterizedTest
  @CsvSource({
    "ROCM, 6, gfx942, PORTABLE, BF16, 2048, 768, 128, 8, down",
    "ROCM, 6, gfx90a, PORTABLE, F16, 136, 72, 37, 3, down",
    "CUDA, 12, sm_80, AMPERE, F16, 136, 72, 37, 32, down",
    "CUDA, 13, sm_100, AMPERE, BF16, 4096, 1536, 128, 8, down",
    "CUDA, 12, sm_90a, HOPPER, BF16, 2048, 768, 512, 10, gate_up_down"
  })
  void theExpertsKernelsCompile(
      DeviceKind kind,
      int release,
      String architecture,
      String tuning,
      Precision precision,
      int hidden,
      int intermediate,
      int experts,
      int topK,
      String product) {
    ExpertShape shape =
        new ExpertShape(precision, hidden, intermediate, experts, topK, true, false);
    byte[] code = compiler(kind, release).compile(ExpertSources.of(tuning, shape), architecture);
    assertThat(new String(code, ISO_8859_1)).contains("route\0", product + "\0");
  }

  @Test
  void theProductsOfAFewRowsCompile() {
    byte[] code = compiler(DeviceKind.CUDA, 12).compile(FewRowProducts.source(F16), "sm_90a");
    assertThat(new String(code, ISO_8859_1)).contains("few_rows_16_2\0");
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
    assertThatThrownBy(() -> Shapes.of(BF16, 26, 32, 32, 100, 64))
        .hasMessageContainingAll("head_dim", "100");
  }

  /** As one unit, which saves starting the compiler twice more. */
  private static String source(AttentionShape shape, int hidden, int vocabulary, boolean tuned) {
    String rows = KernelSource.forRows(shape.precision(), hidden, tuned);
    return KernelSource.forAttention(shape, tuned)
        + rows.replace(KernelSource.prelude(shape.precision(), tuned), "")
        + SamplerSource.of(vocabulary, tuned);
  }
}
