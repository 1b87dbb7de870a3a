package dev.baton.engine.gpu.experts;

import static dev.baton.engine.gpu.experts.DoubledExpertsTest.SMALL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.device.DeviceException;
import dev.baton.device.DeviceKind;
import dev.baton.device.Gpu;
import dev.baton.device.Precision;
import dev.baton.engine.gpu.GpuDouble;
import java.lang.reflect.Proxy;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ExpertChoiceTest {
  private enum Fault {
    NONE,
    /** Only in the kernels for a few rows. */
    SWAPS_GATE_AND_UP,
    /** Only there too, and within the tolerance. */
    SKIPS_A_ROUNDING,
    /** Only in the grouped products. */
    DROPS_A_PAIR,
    DOES_NOT_COMPILE;

    String plantIn(String source) {
      return switch (this) {
        case NONE -> source;
        case SWAPS_GATE_AND_UP -> source.replace("(sums.x, sums.y)", "(sums.y, sums.x)");
        case SKIPS_A_ROUNDING -> source.replace("widen(narrow(sums.x))", "sums.x");
        case DROPS_A_PAIR ->
            source.replace("min(to, all) - from", "min(to, all) - from - (part > 0)");
        case DOES_NOT_COMPILE -> throw new DeviceException("planted");
      };
    }
  }

  @AutoClose private final Gpu gpu = GpuDouble.open(DeviceKind.CUDA, 0);

  @Test
  void wrongTunedKernelsAreReplacedByTheirTwins() {
    for (Fault fault : new Fault[] {Fault.SWAPS_GATE_AND_UP, Fault.DROPS_A_PAIR}) {
      ExpertChoice choice = choose(fault, Fault.NONE);

      assertThat(choice.kernels().tuning()).isEqualTo(Tuning.PORTABLE);
      assertThat(choice.fallback()).contains("AMPERE", "wrong");
    }
  }

  @Test
  void soAreThoseWhoseBitsDependOnTheBatch() {
    assertThat(choose(Fault.SKIPS_A_ROUNDING, Fault.NONE).fallback()).contains("other bits");
  }

  @Test
  void tunedKernelsThatDoNotCompileAreReplacedByTheirTwins() {
    assertThat(choose(Fault.DOES_NOT_COMPILE, Fault.NONE).fallback()).contains("planted");
  }

  @Test
  void withoutItsTwinTheHostConfirmsARightSet() {
    ExpertChoice choice = choose(Fault.NONE, Fault.DOES_NOT_COMPILE);

    assertThat(choice.kernels().tuning()).isEqualTo(Tuning.AMPERE);
    assertThat(choice.fallback()).isNull();
  }

  @Test
  void ifNeitherWorksNeitherIsUsed() {
    assertThatThrownBy(() -> choose(Fault.DROPS_A_PAIR, Fault.DOES_NOT_COMPILE))
        .hasMessageContainingAll("no kernels for experts work", "wrong", "planted");
  }

  @Test
  void aShapeThatTheKernelsCannotTakeIsRefusedWithTheLimit() {
    assertThatThrownBy(() -> new ExpertShape(Precision.BF16, 64, 36, 4, 2, true, false))
        .hasMessageContainingAll("multiples of 8", "36", "--device cpu");
    assertThatThrownBy(() -> new ExpertShape(Precision.BF16, 64, 32, 1024, 2, true, false))
        .hasMessageContainingAll("at most 512", "1024");
  }

  /** On the same GPU, but for what it makes of the two sources. The kernels come back closed. */
  private ExpertChoice choose(Fault inTuned, Fault inTwin) {
    Map<String, Fault> faults =
        Map.of(Tuning.AMPERE.source(SMALL), inTuned, Tuning.PORTABLE.source(SMALL), inTwin);
    Gpu planting =
        (Gpu)
            Proxy.newProxyInstance(
                Gpu.class.getClassLoader(),
                new Class<?>[] {Gpu.class},
                (_, method, arguments) ->
                    method.getName().equals("compile") && arguments[0] instanceof String source
                        ? gpu.compile(faults.get(source).plantIn(source))
                        : method.invoke(gpu, arguments));
    ExpertChoice choice = ExpertChoice.of(planting, SMALL);
    choice.kernels().close();
    return choice;
  }
}
