package dev.baton.device;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.device.host.HostDevice;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class HostMemoryTest extends DeviceContract {
  HostMemoryTest() {
    super(DeviceKind.CPU);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aHandleMapsNeitherMoreThanItsBufferNorTheNextOneWithItsDescriptor() {
    HostDevice host = new HostDevice();
    byte[] handle;
    try (Buffer first = host.allocate(4096)) {
      handle = first.export();
      assertThatThrownBy(() -> host.map(handle, 4097)).hasMessageContaining("only 4096 bytes");
    }
    try (Buffer _ = host.allocate(4096)) {
      assertThatThrownBy(() -> host.map(handle, 4096)).isInstanceOf(DeviceException.class);
    }
  }
}
