package dev.baton.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.device.host.HostDevice;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class HostMemoryTest extends DeviceContract {
  private static final long MIB = 1 << 20;

  HostMemoryTest() {
    super(DeviceKind.CPU);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void populatingMakesThosePagesResidentAndKeepsTheirBytes() {
    try (HostBuffer memory = new HostDevice().allocate(6 * MIB)) {
      memory.segment().setString(MIB, "kept");

      memory.populate(MIB, MIB);

      assertThat(memory.segment().asSlice(MIB, MIB).isLoaded()).isTrue();
      assertThat(memory.segment().asSlice(5 * MIB).isLoaded()).isFalse();
      assertThat(memory.segment().getString(MIB)).isEqualTo("kept");
    }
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
