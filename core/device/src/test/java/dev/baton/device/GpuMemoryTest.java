package dev.baton.device;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIf;

@Tag("gpu")
@EnabledIf("hasGpu")
class GpuMemoryTest extends DeviceContract {
  GpuMemoryTest() {
    super(Devices.best());
  }

  static boolean hasGpu() {
    return Devices.best() != DeviceKind.CPU;
  }
}
