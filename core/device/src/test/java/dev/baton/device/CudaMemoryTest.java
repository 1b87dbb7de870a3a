package dev.baton.device;

import org.junit.jupiter.api.Tag;

@Tag("gpu")
class CudaMemoryTest extends DeviceContract {
  CudaMemoryTest() {
    super(DeviceKind.CUDA);
  }
}
