package dev.baton.device.gpu;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.device.Gpu;
import dev.baton.device.GpuDouble;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class GpuDeviceTest {
  @Nested
  @Tag("gpu")
  class OnThisHost extends GpuContract {
    @Override
    Gpu openGpu() {
      assumeTrue(Devices.best() != DeviceKind.CPU, "needs a GPU");
      return (Gpu) Devices.open(Devices.best(), 0);
    }
  }

  @Nested
  class OnTheDoubleOfHip extends GpuContract {
    @Override
    Gpu openGpu() {
      return GpuDouble.open(DeviceKind.ROCM, 1);
    }
  }

  @Nested
  class OnTheDoubleOfCuda extends GpuContract {
    @Override
    Gpu openGpu() {
      return GpuDouble.open(DeviceKind.CUDA, 1);
    }
  }
}
