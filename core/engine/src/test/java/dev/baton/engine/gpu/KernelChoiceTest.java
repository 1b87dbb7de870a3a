package dev.baton.engine.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.device.DeviceKind;
import dev.baton.device.Gpu;
import dev.baton.device.Precision;
import dev.baton.engine.backend.Logits;
import dev.baton.engine.backend.Reference;
import dev.baton.engine.backend.Rig;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.MethodSource;

/** On the double of CUDA the tuned kernels run too, with NVIDIA's instructions imitated. */
@Tag("slow")
class KernelChoiceTest {
  /** That of the tiny llama3, so that the tests share what is compiled. */
  private static final AttentionShape SHAPE = Shapes.of(Precision.BF16, 2, 4, 2, 32, 16);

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
  @MethodSource("dev.baton.engine.backend.Reference#models")
  void onARealGpuTheyGiveTheSameLogitsToo(String model) {
    try (Gpu tuned = GpuBackendTest.openNvidia("tuned");
        Gpu portable = GpuBackendTest.openNvidia("portable")) {
      assertSameLogits(model, tuned, portable, 1, 17, 64, 65, 700);
    }
  }

  @Tag("gpu")
  @ParameterizedTest
  @FieldSource("dev.baton.engine.gpu.KernelSourceTest#SHAPES")
  void onARealGpuTheyAgreeAtEachShape(AttentionShape shape) {
    try (Gpu gpu = GpuBackendTest.openNvidia("tuned")) {
      assertTunedAreChosen(gpu, shape);
    }
  }

  @Test
  void aTunedKernelThatSeesOneKeyTooManyIsReplacedByItsTwin() {
    assertFallsBack(KernelChoiceTest::seeOneKeyMore, "are wrong");
  }

  @Test
  void theKernelForSingleTokensIsUsedUnlessItScoresTheWrongKeys() {
    AttentionShape shape = Shapes.of(Precision.BF16, 1, 3, 1, 64, 16);
    try (Gpu gpu = GpuDouble.open(DeviceKind.CUDA, 0);
        KernelChoice fallen =
            KernelChoice.of(
                planting(
                    gpu,
                    KernelSource.forAttention(shape, true),
                    it -> it.replace("sharer * (STEP_KEYS / SHARERS)", "0")),
                shape)) {
      assertTunedAreChosen(gpu, shape);
      assertThat(fallen.fallback()).contains("are wrong");
      assertThat(fallen.attention().tuning()).isEqualTo(AttentionTuning.PORTABLE);
    }
  }

  /** The host is the judge, since the twins share their rule for a window. */
  @Test
  void tunedKernelsKeepToAWindowThatEndsWithinABlock() {
    try (Gpu gpu = GpuDouble.open(DeviceKind.CUDA, 0)) {
      assertTunedAreChosen(gpu, Shapes.windowed(Shapes.of(Precision.BF16, 1, 3, 1, 64, 16), 70));
    }
  }

  @Tag("gpu")
  @ParameterizedTest
  @CsvSource({
    "'>= unsigned(end - from)', '> unsigned(end - from)', is wrong",
    "struct KvRing, '#error planted', planted"
  })
  void hoppersKernelsAloneAreLeftOutIfTheyFail(String right, String wrong, String reason) {
    AttentionShape shape = KernelSourceTest.SHAPES.getFirst();
    try (Gpu gpu =
            planting(
                GpuBackendTest.openNvidia("tuned"),
                KernelSource.forHopper(shape),
                it -> it.replace(right, wrong));
        KernelChoice choice = KernelChoice.of(gpu, shape)) {
      Assumptions.assumeTrue(gpu.isHopper(), "needs an H100 or its kin");
      assertThat(choice.fallback()).contains("Hopper's", reason);
      assertThat(choice.attention().tuning()).isEqualTo(AttentionTuning.AMPERE);
    }
  }

  @Test
  void aWrongTwinDoesNotReplaceATunedKernelThatIsRight() {
    try (Gpu gpu =
            planting(GpuDouble.open(DeviceKind.CUDA, 0), false, KernelChoiceTest::seeOneKeyFewer);
        KernelChoice choice = KernelChoice.of(gpu, SHAPE);
        KernelChoice twin = KernelChoice.compile(gpu, SHAPE, false)) {
      assertThat(choice.fallback()).isNull();
      assertThat(AttentionTrial.distance(gpu, choice.attention(), twin.attention()))
          .isGreaterThan(AttentionTrial.TOLERANCE);
    }
  }

  @Test
  void ifTheyDifferAndBothAreWrongNeitherIsUsed() {
    try (Gpu gpu =
        planting(
            planting(GpuDouble.open(DeviceKind.CUDA, 0), true, KernelChoiceTest::seeOneKeyMore),
            false,
            KernelChoiceTest::seeOneKeyFewer)) {
      assertThatThrownBy(() -> KernelChoice.of(gpu, SHAPE))
          .hasMessageContaining("so are their portable twins");
    }
  }

  @Test
  void aTunedKernelThatDoesNotCompileIsReplacedByItsTwin() {
    assertFallsBack(_ -> BROKEN, "planted");
  }

  @Test
  void aTunedKernelThatCrashesTheCompilerIsReplacedByItsTwin() {
    assertFallsBack(_ -> "#pragma crash", "crashed");
  }

  @Test
  void aTwinThatDoesNotCompileLeavesTheTunedKernelsInUse() {
    try (Gpu gpu = planting(GpuDouble.open(DeviceKind.CUDA, 0), false, _ -> BROKEN);
        KernelChoice choice = KernelChoice.of(gpu, SHAPE)) {
      assertThat(choice.fallback()).isNull();
    }
  }

  @Test
  void theSettingLeavesTunedKernelsUntriedAndRefusesOtherWords() {
    try (Gpu off = planting(GpuDouble.open(DeviceKind.CUDA, 0, " Portable"), true, _ -> BROKEN);
        Gpu unclear = GpuDouble.open(DeviceKind.CUDA, 0, "off");
        KernelChoice choice = KernelChoice.of(off, SHAPE)) {

      assertThat(choice.fallback()).isNull();
      assertThatThrownBy(() -> KernelChoice.of(unclear, SHAPE))
          .hasMessage("BATON_KERNELS must be tuned or portable, not off");
    }
  }

  private static void assertTunedAreChosen(Gpu gpu, AttentionShape shape) {
    try (KernelChoice choice = KernelChoice.of(gpu, shape);
        KernelChoice twin = KernelChoice.compile(gpu, shape, false)) {
      assertThat(choice.fallback()).isNull();
      assertThat(choice.attention().tuning() == AttentionTuning.HOPPER)
          .isEqualTo(gpu.isHopper() && HopperAttention.suits(shape));
      assertThat(AttentionTrial.distance(gpu, choice.attention(), twin.attention()))
          .isPositive()
          .isLessThan(AttentionTrial.TOLERANCE / 2);
      assertThat(AttentionTrial.error(gpu, choice.attention()))
          .isBetween(0.0, AttentionTrial.TOLERANCE / 2);
    }
  }

  private static void assertFallsBack(UnaryOperator<String> fault, String reason) {
    Path model = DoubledBackendTest.folder("llama3");
    try (Gpu faulty = planting(GpuDouble.open(DeviceKind.CUDA, 0), true, fault);
        Gpu portable = GpuDouble.open(DeviceKind.CUDA, 1, "portable");
        KernelChoice choice = KernelChoice.of(faulty, SHAPE);
        Rig fallen = new Rig(model, faulty, 16, 1);
        Rig plain = new Rig(model, portable, 16, 1)) {
      assertThat(choice.fallback()).contains(reason);
      assertThat(fallen.backend().kernelFallback()).isTrue();
      assertThat(plain.backend().kernelFallback()).isFalse();
      assertThat(fallen.alone(fallen.random(20))).isEqualTo(plain.alone(plain.random(20)));
    }
  }

  private static String seeOneKeyMore(String tuned) {
    return tuned.replace(">= unsigned(end - from)", "> unsigned(end - from)");
  }

  private static String seeOneKeyFewer(String portable) {
    return portable.replace("first + key < end", "first + key + 1 < end");
  }

  /** The same GPU, but for what it makes of the tuned or of the portable source. */
  private static Gpu planting(Gpu real, boolean inTuned, UnaryOperator<String> fault) {
    return planting(real, KernelSource.forAttention(SHAPE, inTuned), fault);
  }

  private static Gpu planting(Gpu real, String target, UnaryOperator<String> fault) {
    return (Gpu)
        Proxy.newProxyInstance(
            Gpu.class.getClassLoader(),
            new Class<?>[] {Gpu.class},
            (_, method, arguments) ->
                method.getName().equals("compile") && target.equals(arguments[0])
                    ? real.compile(fault.apply(target))
                    : method.invoke(real, arguments));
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
