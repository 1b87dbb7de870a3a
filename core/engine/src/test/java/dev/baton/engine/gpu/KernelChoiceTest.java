package dev.baton.engine.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.device.DeviceKind;
import dev.baton.device.Gpu;
import dev.baton.device.Precision;
import dev.baton.device.Program;
import dev.baton.engine.backend.Logits;
import dev.baton.engine.backend.Reference;
import dev.baton.engine.backend.Rig;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/** On the double of CUDA the tuned kernels run too, with NVIDIA's instructions imitated. */
class KernelChoiceTest {
  /** That of the tiny llama3, so that the tests share what is compiled. */
  private static final Shape SHAPE = new Shape(Precision.BF16, 2, 128, 176, 4, 2, 32, 400, 16);

  private static final String TUNED = KernelSource.of(SHAPE, true);
  private static final String PORTABLE = KernelSource.of(SHAPE, false);
  private static final String BROKEN = "#error planted";

  @Test
  void tunedKernelsThatAgreeWithTheirTwinsAreUsedAndGiveTheSameLogits() {
    try (Gpu tuned = GpuDouble.open(DeviceKind.CUDA, 0);
        Gpu portable = GpuDouble.open(DeviceKind.CUDA, 1, "portable")) {
      assertTunedAreChosen(tuned, SHAPE);
      assertSameLogits("llama3", tuned, portable, 70);
    }
  }

  @Tag("gpu")
  @ParameterizedTest
  @ValueSource(strings = {"llama2", "llama3", "qwen2", "qwen3"})
  void onARealGpuTheyGiveTheSameLogitsToo(String model) {
    try (Gpu tuned = GpuBackendTest.openNvidia("tuned");
        Gpu portable = GpuBackendTest.openNvidia("portable")) {
      assertSameLogits(model, tuned, portable, 1, 17, 64, 65, 700);
    }
  }

  @Tag("gpu")
  @ParameterizedTest
  @FieldSource("dev.baton.engine.gpu.KernelSourceTest#SHAPES")
  void onARealGpuTheyAgreeAtEachShape(Shape shape) {
    try (Gpu gpu = GpuBackendTest.openNvidia("tuned")) {
      assertTunedAreChosen(gpu, shape);
    }
  }

  @Test
  void aTunedKernelThatSeesOneKeyTooManyIsReplacedByItsTwin() {
    assertFallsBack(TUNED.replace("i % 2 < visible", "i % 2 <= visible"), "are wrong");
  }

  @Test
  void aTunedKernelThatDoesNotCompileIsReplacedByItsTwin() {
    assertFallsBack(BROKEN, "planted");
  }

  @Test
  void aTunedKernelThatCrashesTheCompilerIsReplacedByItsTwin() {
    assertFallsBack("#pragma crash", "crashed");
  }

  @Test
  void aTwinThatDoesNotCompileLeavesTheTunedKernelsInUse() {
    try (Gpu gpu = GpuDouble.open(DeviceKind.CUDA, 0)) {
      KernelChoice choice = KernelChoice.among(gpu, SHAPE, TUNED, BROKEN);
      choice.program().close();

      assertThat(choice.fallback()).isNull();
    }
  }

  @Test
  void theSettingLeavesTunedKernelsUntriedAndRefusesOtherWords() {
    try (Gpu off = GpuDouble.open(DeviceKind.CUDA, 0, " Portable");
        Gpu unclear = GpuDouble.open(DeviceKind.CUDA, 0, "off")) {
      KernelChoice choice = KernelChoice.among(off, SHAPE, BROKEN, PORTABLE);
      choice.program().close();

      assertThat(choice.fallback()).isNull();
      assertThatThrownBy(() -> KernelChoice.of(unclear, SHAPE))
          .hasMessage("BATON_KERNELS must be tuned or portable, not off");
    }
  }

  private static void assertTunedAreChosen(Gpu gpu, Shape shape) {
    KernelChoice choice = KernelChoice.of(gpu, shape);
    try (Program chosen = choice.program();
        Program twin = gpu.compile(KernelSource.of(shape, false))) {
      assertThat(choice.fallback()).isNull();
      assertThat(AttentionTrial.distance(gpu, shape, chosen, twin))
          .isPositive()
          .isLessThan(AttentionTrial.TOLERANCE / 2);
    }
  }

  private static void assertFallsBack(String tuned, String reason) {
    try (Gpu gpu = GpuDouble.open(DeviceKind.CUDA, 0)) {
      KernelChoice choice = KernelChoice.among(gpu, SHAPE, tuned, PORTABLE);
      try (Program chosen = choice.program();
          Program twin = gpu.compile(PORTABLE)) {
        assertThat(choice.fallback()).contains(reason);
        assertThat(AttentionTrial.distance(gpu, SHAPE, chosen, twin)).isZero();
      }
    }
  }

  private static void assertSameLogits(String model, Gpu first, Gpu second, int... lengths) {
    Path folder = DoubledBackendTest.folder(model);
    double tolerance = Reference.read(folder.resolve("reference.json")).tolerance();
    try (Rig one = new Rig(folder, first, 16, 1);
        Rig other = new Rig(folder, second, 16, 1)) {
      for (int length : lengths) {
        assertThat(
                Logits.distance(one.alone(one.random(length)), other.alone(other.random(length))))
            .as("%d tokens", length)
            .isBetween(0.0, tolerance);
      }
    }
  }
}
