package dev.baton.transfer;

import dev.baton.device.DeviceKind;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The contract on the ways that go through NIXL. It needs a JVM that has not loaded JUCX. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
@Tag("slow")
class NixlHostPathsTest {
  @Nested
  class Direct extends PathContract {
    Direct() {
      super(Provider.NIXL, Way.DIRECT, DeviceKind.CPU);
    }
  }

  @Nested
  class StagedOneSided extends PathContract {
    StagedOneSided() {
      super(Provider.NIXL, Way.STAGED_ONE_SIDED, DeviceKind.CPU);
    }
  }
}
