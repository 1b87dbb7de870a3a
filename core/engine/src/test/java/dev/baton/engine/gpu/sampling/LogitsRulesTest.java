package dev.baton.engine.gpu.sampling;

import dev.baton.device.DeviceKind;
import dev.baton.device.host.HostDevice;
import dev.baton.engine.gpu.GpuDouble;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

class LogitsRulesTest {
  /** Two tiles, of which the second is partial, and no whole number of a mask's words. */
  private static final int AWKWARD = 2101;

  @Nested
  class OnTheCpu extends LogitsRulesContract {
    OnTheCpu() {
      super(AWKWARD, 8, HostDevice::new);
    }
  }

  @Nested
  class OnTheDouble extends LogitsRulesContract {
    OnTheDouble() {
      super(AWKWARD, 8, () -> GpuDouble.open(DeviceKind.ROCM, 1));
    }
  }

  @Nested
  @Tag("gpu")
  class OnThisHost extends LogitsRulesContract {
    OnThisHost() {
      super(151_936, 48, () -> GpuSamplerTest.openGpu("tuned"));
    }
  }
}
