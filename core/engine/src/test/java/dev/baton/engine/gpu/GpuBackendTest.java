package dev.baton.engine.gpu;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.device.Gpu;
import dev.baton.engine.backend.BackendContract;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

class GpuBackendTest {
  @Nested
  @Tag("gpu")
  class OnThisHost extends BackendContract {
    @Override
    protected Device openDevice() {
      assumeTrue(Devices.best() != DeviceKind.CPU, "needs a GPU");
      return Devices.open(Devices.best(), 0);
    }
  }

  @Nested
  @Tag("gpu")
  class WithPortableKernelsOnNvidia extends BackendContract {
    @Override
    protected Device openDevice() {
      return openNvidia("portable");
    }
  }

  static Gpu openNvidia(String kernels) {
    assumeTrue(Devices.count(DeviceKind.CUDA) > 0, "needs an NVIDIA GPU");
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.put("BATON_KERNELS", kernels);
    return (Gpu) Devices.open(DeviceKind.CUDA, 0, environment);
  }
}
