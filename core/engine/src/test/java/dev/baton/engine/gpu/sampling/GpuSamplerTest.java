package dev.baton.engine.gpu.sampling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.device.Gpu;
import dev.baton.engine.backend.SamplingParams;
import dev.baton.engine.gpu.sampling.Rows.Row;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** On this host's GPU, with real models' vocabularies. */
@Tag("gpu")
class GpuSamplerTest {
  @Nested
  class Llama3 extends OnThisHost {
    Llama3() {
      super(128_256, "tuned");
    }
  }

  @Nested
  class Qwen3 extends OnThisHost {
    Qwen3() {
      super(151_936, "tuned");
    }
  }

  @Nested
  class RowsThatAreNotAligned extends OnThisHost {
    RowsThatAreNotAligned() {
      super(32_001, "tuned");
    }
  }

  @Nested
  class Portable extends OnThisHost {
    Portable() {
      super(128_256, "portable");
    }
  }

  abstract static class OnThisHost extends SamplerContract {
    OnThisHost(int vocabulary, String kernels) {
      super(vocabulary, () -> openGpu(kernels));
    }

    /** Only a real GPU runs its threads in an order that varies. */
    @Test
    void aRowGivesTheSamePickAloneAndAnywhereInAFullBatch() {
      Random random = new Random(2);
      float[] logits = Landscape.FLAT.logits(vocabulary, random);
      for (SamplingParams draw : draws(random)) {
        Row row = new Row(logits, draw);
        assertThat(pick(Collections.nCopies(MAX_ROWS, row))).containsOnly(pick(List.of(row)));
      }
    }
  }

  static Gpu openGpu(String kernels) {
    assumeTrue(Devices.best() != DeviceKind.CPU, "needs a GPU");
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.put("BATON_KERNELS", kernels);
    return (Gpu) Devices.open(Devices.best(), 0, environment);
  }
}
