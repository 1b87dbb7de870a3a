package dev.baton.engine.gpu.sampling;

import dev.baton.device.DeviceKind;
import dev.baton.engine.gpu.GpuDouble;
import org.junit.jupiter.api.Nested;

class DoubledSamplerTest {
  @Nested
  class Portable extends SamplerContract {
    Portable() {
      super(401, () -> GpuDouble.open(DeviceKind.ROCM, 1));
    }
  }

  @Nested
  class Tuned extends SamplerContract {
    Tuned() {
      super(400, () -> GpuDouble.open(DeviceKind.CUDA, 0));
    }
  }

  /** A larger group, longer runs, and rows that are not aligned. */
  @Nested
  class TunedForAnAwkwardVocabulary extends SamplerContract {
    TunedForAnAwkwardVocabulary() {
      super(4099, () -> GpuDouble.open(DeviceKind.CUDA, 0));
    }
  }
}
