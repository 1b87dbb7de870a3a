package dev.baton.transfer;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The contract on a GPU's memory. UCX is set up once a process, so it needs its own JVM. */
@Tag("gpu")
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class GpuPathsTest {
  @Nested
  class Mapped extends PathContract {
    Mapped() {
      super(Provider.UCX, Way.MAPPED, Needs.GPU);
    }
  }

  @Nested
  class Direct extends PathContract {
    Direct() {
      super(Provider.UCX, Way.DIRECT, Needs.GPU);
    }
  }

  @Nested
  class StagedShared extends PathContract {
    StagedShared() {
      super(Provider.UCX, Way.STAGED_SHARED, Needs.GPU);
    }
  }

  @Nested
  class StagedOneSided extends PathContract {
    StagedOneSided() {
      super(Provider.UCX, Way.STAGED_ONE_SIDED, Needs.GPU);
    }
  }

  @Nested
  class StagedSocket extends PathContract {
    StagedSocket() {
      super(Provider.SOCKET, Way.STAGED_SOCKET, Needs.GPU);
    }
  }
}
