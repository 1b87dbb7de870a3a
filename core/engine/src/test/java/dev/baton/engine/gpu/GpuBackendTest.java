package dev.baton.engine.gpu;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.engine.backend.BackendContract;
import org.junit.jupiter.api.Tag;

@Tag("gpu")
class GpuBackendTest extends BackendContract {
  @Override
  protected Device openDevice() {
    assumeTrue(Devices.count(DeviceKind.CUDA) > 0, "needs an NVIDIA GPU");
    return Devices.open(DeviceKind.CUDA, 0);
  }
}
