package dev.baton.transfer.nixl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.transfer.Outcomes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real NIXL between processes. */
@Tag("slow")
class NixlDriverTest {
  private static final String DIRECT = "right bytes, direct over cma";
  private static final Map<String, String> NO_CMA = Map.of("UCX_MODULES", "^cma");

  private static NixlProcess owner;

  @BeforeAll
  static void startOwner() throws IOException {
    assumeTrue(
        System.getenv(NixlFiles.FOLDER_VARIABLE) != null || "true".equals(System.getenv("CI")),
        NixlFiles.CURE);
    owner = new NixlProcess(Map.of(), "NIXL");
  }

  @AfterAll
  static void stopOwner() {
    if (owner != null) {
      owner.close();
    }
  }

  @Test
  void judgesEachPeerByItselfAndKeepsNoEndpointOfAClosedLink() throws Exception {
    try (NixlProcess reader = new NixlProcess(Map.of(), "NIXL");
        NixlProcess farOwner = new NixlProcess(NO_CMA, "NIXL")) {
      assertThat(reader.read(owner)).startsWith(DIRECT);
      long files = reader.openFiles();
      for (int round = 0; round < 3; round++) {
        assertThat(reader.read(farOwner))
            .startsWith("right bytes, staged")
            .contains("software emulation posix/memory");
        assertThat(reader.read(owner)).startsWith(DIRECT);
      }
      Outcomes.soon().until(() -> reader.openFiles() <= files);
      assertThat(reader.finish()).isZero();
    }
  }

  @Test
  void startsNoTelemetryWhateverTheEnvironmentSays(@TempDir Path folder) throws IOException {
    Map<String, String> telemetry =
        Map.of("NIXL_TELEMETRY_ENABLE", "y", "NIXL_TELEMETRY_DIR", folder.toString());
    try (NixlProcess reader = new NixlProcess(telemetry, "NIXL")) {
      assertThat(reader.read(owner)).startsWith(DIRECT);
      assertThat(folder).isEmptyDirectory();
    }
  }

  @Test
  void refusesToLoadBesideJucxInEitherOrder() throws IOException {
    try (NixlProcess nixlSecond = new NixlProcess(Map.of(), "UCX", "NIXL");
        NixlProcess ucxSecond = new NixlProcess(Map.of(), "NIXL", "UCX")) {
      assertThat(nixlSecond.read(owner))
          .startsWith("right bytes, staged")
          .contains("has loaded provider ucx");
      assertThat(ucxSecond.read(owner))
          .startsWith("right bytes, staged")
          .contains("has loaded provider nixl");
    }
  }

  @Test
  void aBrokenLibraryLeavesTheOtherPathsAndNamesTheCure(@TempDir Path folder) throws IOException {
    Files.createFile(folder.resolve("libnixl_capi.so"));
    Files.createFile(Files.createDirectory(folder.resolve("plugins")).resolve("libplugin_UCX.so"));
    try (NixlProcess reader =
        new NixlProcess(Map.of(NixlFiles.FOLDER_VARIABLE, folder.toString()), "NIXL")) {
      assertThat(reader.read(owner))
          .startsWith("right bytes, staged")
          .contains("NIXL could not be loaded", NixlFiles.CURE);
    }
  }
}
