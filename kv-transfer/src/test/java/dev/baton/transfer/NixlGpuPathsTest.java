package dev.baton.transfer;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The contract through NIXL on a GPU's memory. It needs a JVM of its own. */
@Tag("gpu")
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class NixlGpuPathsTest {
  @Nested
  class Direct extends PathContract {
    Direct() {
      super(Provider.NIXL, Way.DIRECT, Needs.GPU);
    }
  }

  @Nested
  class StagedOneSided extends PathContract {
    StagedOneSided() {
      super(Provider.NIXL, Way.STAGED_ONE_SIDED, Needs.GPU);
    }
  }
}
