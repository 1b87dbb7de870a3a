package dev.baton.transfer;

import dev.baton.device.DeviceKind;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The contract on CUDA memory. UCX is set up once a process, so it needs its own JVM. */
@Tag("gpu")
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class CudaPathsTest {
  @Nested
  class Mapped extends PathContract {
    Mapped() {
      super(Provider.UCX, Way.MAPPED, DeviceKind.CUDA);
    }
  }

  @Nested
  class Direct extends PathContract {
    Direct() {
      super(Provider.UCX, Way.DIRECT, DeviceKind.CUDA);
    }
  }

  @Nested
  class StagedShared extends PathContract {
    StagedShared() {
      super(Provider.UCX, Way.STAGED_SHARED, DeviceKind.CUDA);
    }
  }

  @Nested
  class StagedOneSided extends PathContract {
    StagedOneSided() {
      super(Provider.UCX, Way.STAGED_ONE_SIDED, DeviceKind.CUDA);
    }
  }

  @Nested
  class StagedSocket extends PathContract {
    StagedSocket() {
      super(Provider.SOCKET, Way.STAGED_SOCKET, DeviceKind.CUDA);
    }
  }
}
