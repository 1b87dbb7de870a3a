package dev.baton.engine.gpu.sampling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.device.DeviceException;
import dev.baton.device.DeviceKind;
import dev.baton.device.Gpu;
import dev.baton.engine.backend.Logits;
import dev.baton.engine.backend.Reference;
import dev.baton.engine.backend.Rig;
import dev.baton.engine.backend.SamplingParams;
import dev.baton.engine.gpu.GpuDouble;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SamplerChoiceTest {
  /** That of the tiny models, so that the tests share what is compiled. */
  private static final int VOCABULARY = 400;

  private enum Fault {
    NONE,
    KEEPS_TOO_MANY,
    DOES_NOT_COMPILE;

    String plantIn(String source) {
      return switch (this) {
        case NONE -> source;
        case KEEPS_TOO_MANY -> source.replace("draw.top_k", "2 * draw.top_k");
        case DOES_NOT_COMPILE -> throw new DeviceException("planted");
      };
    }
  }

  @AutoClose private final Gpu gpu = GpuDouble.open(DeviceKind.CUDA, 0);

  @ParameterizedTest
  @ValueSource(ints = {VOCABULARY, 2048, 4099})
  void roundingCannotChangeAPickOfTheTrial(int vocabulary) {
    Rows trial = Trial.rows(vocabulary);
    int[] picks = trial.pickOnHost();

    for (int i = 0; i < picks.length; i++) {
      assertThat(Chances.compel(trial.all().get(i), picks[i])).as("row %d", i).isTrue();
    }
  }

  @Test
  void aWrongTunedSamplerIsReplacedByItsTwin() {
    assertThat(fallback(planting(Fault.KEEPS_TOO_MANY, Fault.NONE))).contains("is wrong");
  }

  @Test
  void aTunedSamplerThatDoesNotCompileIsReplacedByItsTwin() {
    assertThat(fallback(planting(Fault.DOES_NOT_COMPILE, Fault.NONE))).contains("planted");
  }

  @Test
  void aTwinThatIsWrongOrDoesNotCompileLeavesARightTunedSamplerInUse() {
    assertThat(fallback(planting(Fault.NONE, Fault.KEEPS_TOO_MANY))).isNull();
    assertThat(fallback(planting(Fault.NONE, Fault.DOES_NOT_COMPILE))).isNull();
  }

  @Test
  void ifNeitherWorksNeitherIsUsed() {
    assertThatThrownBy(() -> fallback(planting(Fault.DOES_NOT_COMPILE, Fault.KEEPS_TOO_MANY)))
        .hasMessageContainingAll("the portable sampler is wrong", "planted");
  }

  @Test
  void theSettingLeavesTheTunedSamplerUntried() {
    try (Gpu off = GpuDouble.open(DeviceKind.CUDA, 1, "portable")) {
      assertThat(fallback(planting(off, Fault.DOES_NOT_COMPILE, Fault.NONE))).isNull();
    }
  }

  @Test
  void aBackEndWithAWrongTunedSamplerPicksRightlyAndReportsIt() {
    try (Rig rig =
        new Rig(
            Reference.TESTDATA.resolve("models/llama3"),
            planting(Fault.KEEPS_TOO_MANY, Fault.NONE),
            16,
            1)) {
      int[] picks =
          rig.backend().run(List.of(rig.random(2).slice(0, 2, new SamplingParams(2, 1, 1, 0.9))));

      assertThat(picks).containsExactly(Logits.likeliest(rig.logits(0)));
      assertThat(rig.backend().kernelFallback()).isTrue();
    }
  }

  /** Whichever sampler is chosen must pick rightly. */
  private static String fallback(Gpu gpu) {
    Rows rows = Trial.rows(VOCABULARY);
    try (GpuSampler sampler = new GpuSampler(gpu, VOCABULARY, rows.all().size())) {
      Chances.assertRight(rows, rows.pickOn(gpu, sampler::queue));
      return sampler.fallback();
    }
  }

  private Gpu planting(Fault inTuned, Fault inTwin) {
    return planting(gpu, inTuned, inTwin);
  }

  /** The same GPU, but for what it makes of the samplers' sources. */
  private static Gpu planting(Gpu real, Fault inTuned, Fault inTwin) {
    Map<String, Fault> faults =
        Map.of(TunedSampler.source(VOCABULARY), inTuned, PortableSampler.source(), inTwin);
    return (Gpu)
        Proxy.newProxyInstance(
            Gpu.class.getClassLoader(),
            new Class<?>[] {Gpu.class},
            (_, method, arguments) ->
                method.getName().equals("compile") && arguments[0] instanceof String source
                    ? real.compile(faults.getOrDefault(source, Fault.NONE).plantIn(source))
                    : method.invoke(real, arguments));
  }
}
