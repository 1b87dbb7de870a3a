package dev.baton.engine.gpu;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.device.Gpu;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

class RandomWeightsTest {
  @Nested
  @Tag("gpu")
  class OnThisHost extends RandomWeightsContract {
    @Override
    Gpu open() {
      assumeTrue(Devices.best() != DeviceKind.CPU, "needs a GPU");
      return (Gpu) Devices.open(Devices.best(), 0);
    }
  }

  @Nested
  @Tag("slow")
  class OnTheDouble extends RandomWeightsContract {
    @Override
    Gpu open() {
      return GpuDouble.open(DeviceKind.ROCM, 0);
    }
  }
}
