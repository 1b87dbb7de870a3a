package dev.baton.engine.gpu.experts;

import static dev.baton.device.Precision.BF16;
import static dev.baton.device.Precision.F16;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.device.Gpu;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** On this host's GPU, with real models' shapes. */
@Tag("gpu")
class GpuExpertsTest {
  static final ExpertShape GRANITE = new ExpertShape(BF16, 1024, 512, 32, 8, true, false);

  /** Qwen3-30B-A3B's, but with experts a sixth as wide, since the host holds them as floats. */
  static final ExpertShape QWEN3 = new ExpertShape(BF16, 2048, 128, 128, 8, true, false);

  @Nested
  class Granite extends ExpertsContract {
    Granite() {
      super(GRANITE, 333, () -> openGpu("tuned"));
    }
  }

  @Nested
  class Qwen3 extends ExpertsContract {
    Qwen3() {
      super(QWEN3, 700, () -> openGpu("tuned"));
    }
  }

  @Nested
  class OtherOptionsOfHoppersKernels extends ExpertsContract {
    OtherOptionsOfHoppersKernels() {
      super(new ExpertShape(F16, 256, 384, 37, 3, false, true), 500, () -> openGpu("tuned"));
    }
  }

  @Nested
  class AShapeThatHoppersKernelsDoNotTake extends ExpertsContract {
    AShapeThatHoppersKernelsDoNotTake() {
      super(DoubledExpertsTest.AWKWARD, 333, () -> openGpu("tuned"));
    }
  }

  @Nested
  class Portable extends ExpertsContract {
    Portable() {
      super(GRANITE, 131, () -> openGpu("portable"));
    }
  }

  private static Gpu openGpu(String kernels) {
    assumeTrue(Devices.best() != DeviceKind.CPU, "needs a GPU");
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.put("BATON_KERNELS", kernels);
    return (Gpu) Devices.open(Devices.best(), 0, environment);
  }
}
