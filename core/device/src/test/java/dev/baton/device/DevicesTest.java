package dev.baton.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DevicesTest {
  @Test
  void theBestKindCanBeOpened() {
    try (Device device = Devices.open(Devices.best(), 0)) {
      assertThat(device.kind()).isEqualTo(Devices.best());
      assertThat(device.totalBytes()).isPositive();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aDeviceBeyondTheCountIsRefused(DeviceKind kind) {
    assertThatThrownBy(() -> Devices.open(kind, Devices.count(kind)))
        .isInstanceOf(DeviceException.class);
  }
}
