package dev.baton.device;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** HIP's bindings and the gather kernel, on the double. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
@Tag("slow")
class DoubledMemoryTest extends DeviceContract {
  DoubledMemoryTest() {
    super(DeviceKind.ROCM, GpuDouble.environment());
  }
}
