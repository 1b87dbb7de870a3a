package dev.baton.engine.gpu.experts;

import dev.baton.device.DeviceKind;
import dev.baton.device.Precision;
import dev.baton.engine.gpu.GpuDouble;
import org.junit.jupiter.api.Nested;

class DoubledExpertsTest {
  /**
   * Nothing is whole: not a step of terms, a panel, a warp of experts or a wavefront of choices.
   */
  static final ExpertShape AWKWARD = new ExpertShape(Precision.F16, 136, 72, 37, 3, false, true);

  static final ExpertShape SMALL = new ExpertShape(Precision.BF16, 64, 32, 4, 2, true, false);

  @Nested
  class Portable extends ExpertsContract {
    Portable() {
      super(AWKWARD, 75, () -> GpuDouble.open(DeviceKind.ROCM, 1));
    }
  }

  @Nested
  class Tuned extends ExpertsContract {
    Tuned() {
      super(SMALL, 131, () -> GpuDouble.open(DeviceKind.CUDA, 0));
    }
  }

  @Nested
  class TunedForAnAwkwardShape extends ExpertsContract {
    TunedForAnAwkwardShape() {
      super(
          new ExpertShape(Precision.BF16, 136, 72, 9, 1, false, true),
          75,
          () -> GpuDouble.open(DeviceKind.CUDA, 0));
    }
  }
}
