package dev.baton.engine.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.DeviceKind;
import dev.baton.device.Gpu;
import dev.baton.device.Precision;
import org.junit.jupiter.api.Test;

/** The double has none of Hopper's instructions, so it runs the same kernel without the overlap. */
class MultiplierChoiceTest {
  private static final String SOURCE = KernelSource.forGemv(Precision.BF16, false);

  @Test
  void aKernelForOneRowThatAgreesWithTheLibraryIsUsed() {
    MultiplierChoice choice = choose(SOURCE);

    assertThat(choice.multiplier()).isInstanceOf(Gemv.class);
    assertThat(choice.fallback()).isNull();
  }

  @Test
  void oneThatIgnoresTheScaleLeavesAllToTheLibrary() {
    MultiplierChoice choice = choose(SOURCE.replace("scale * sum", "sum"));

    assertThat(choice.multiplier()).isNotInstanceOf(Gemv.class);
    assertThat(choice.fallback()).contains("is wrong");
  }

  private static MultiplierChoice choose(String source) {
    try (Gpu gpu = GpuDouble.open(DeviceKind.CUDA, 0);
        Resources owned = new Resources()) {
      return MultiplierChoice.checked(
          gpu, Precision.BF16, source, owned.add(gpu.newMultiplier()), owned);
    }
  }
}
