package dev.baton.transfer;

import dev.baton.device.DeviceKind;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The contract on host memory. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class HostPathsTest {
  @Nested
  class Mapped extends PathContract {
    Mapped() {
      super(Provider.UCX, Way.MAPPED, DeviceKind.CPU);
    }
  }

  @Nested
  class Direct extends PathContract {
    Direct() {
      super(Provider.UCX, Way.DIRECT, DeviceKind.CPU);
    }
  }

  @Nested
  class StagedShared extends PathContract {
    StagedShared() {
      super(Provider.UCX, Way.STAGED_SHARED, DeviceKind.CPU);
    }
  }

  @Nested
  class StagedOneSided extends PathContract {
    StagedOneSided() {
      super(Provider.UCX, Way.STAGED_ONE_SIDED, DeviceKind.CPU);
    }
  }

  @Nested
  class StagedSocket extends PathContract {
    StagedSocket() {
      super(Provider.SOCKET, Way.STAGED_SOCKET, DeviceKind.CPU);
    }
  }

  @Nested
  @Tag("slow")
  class StagedSocketWithTls extends PathContract {
    StagedSocketWithTls() {
      super(Provider.SOCKET, Way.STAGED_SOCKET, DeviceKind.CPU);
    }

    @Override
    TransferSettings settings() {
      return super.settings().withEncryption(Encryption.ALWAYS);
    }

    /** Only the optimizing compiler uses AES instructions. */
    @Override
    Launch launch() {
      return super.launch().options("-XX:TieredStopAtLevel=4");
    }
  }
}
