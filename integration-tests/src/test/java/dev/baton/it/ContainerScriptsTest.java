package dev.baton.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The shell scripts that run in containers, with stand-ins for the programs that they start. */
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class ContainerScriptsTest {
  private record Run(int status, String output) {}

  @TempDir Path folder;

  /** One worker acts once the other is up. The other reacts to SIGTERM. */
  @ParameterizedTest
  @CsvSource({
    "exit 3, exit 0, 3",
    "kill -KILL $$, exit 143, 137",
    "exit 143, exit 0, 143",
    "exit 0, exit 143, 0",
    "exit 0, exit 5, 5",
    "kill $PPID; exec sleep 600, exit 143, 0",
    "kill $PPID; exec sleep 600, exit 1, 1"
  })
  void aPairExitsWithTheStatusOfAWorkerThatFailed(String act, String react, int status)
      throws IOException {
    String one = "until [ -e up ]; do sleep 0.02; done; " + act;
    String other =
        "trap 'echo drained; %s' TERM; touch up; while :; do sleep 0.02; done".formatted(react);
    String script = Installation.ROOT + "/helm/baton/files/pair.sh";
    for (boolean first : new boolean[] {true, false}) {
      Files.deleteIfExists(folder.resolve("up"));
      Run pair =
          run(
              "bash",
              script,
              "3",
              "bash",
              "-c",
              first ? one : other,
              "bash",
              "-c",
              first ? other : one);
      assertThat(pair.status()).isEqualTo(status);
      assertThat(pair.output()).contains("drained");
    }
  }

  @ParameterizedTest
  @CsvSource({"1.22.0, true", "1.23.0, false"})
  void theRocmImageTakesTheBasesUcxAndSaysIfItLacksTheDirectPath(String version, boolean lacks)
      throws IOException {
    Path libraries = Files.createDirectories(folder.resolve("base/lib/ucx")).getParent();
    Files.createFile(libraries.resolve("ucx/libuct_rocm.so.0"));
    Path doctor = folder.resolve("baton");
    Files.writeString(doctor, "#!/bin/sh\necho '{\"ucx\": {\"version\": \"" + version + "\"}}'\n");
    Files.setPosixFilePermissions(doctor, PosixFilePermissions.fromString("rwx------"));

    Run build = linkUcx();

    assertThat(build.status()).as(build.output()).isZero();
    assertThat(Files.readSymbolicLink(folder.resolve("link"))).isEqualTo(libraries);
    assertThat(build.output().contains("needs UCX 1.23")).isEqualTo(lacks);
  }

  @Test
  void theRocmImageBuildsOnABaseWithNoUcx() throws IOException {
    Files.createDirectory(folder.resolve("base"));
    assertThat(linkUcx().status()).isZero();
    assertThat(Files.readSymbolicLink(folder.resolve("link"))).hasToString("/opt/baton/ucx");
  }

  private Run linkUcx() throws IOException {
    return run("sh", Installation.ROOT + "/docker/rocm-ucx.sh", folder + "/base");
  }

  private Run run(String... command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().put("PATH", folder + ":" + System.getenv("PATH"));
    builder.environment().put("BATON_UCX_LIB", folder + "/link");
    Process process = builder.redirectErrorStream(true).start();
    String output = process.inputReader(UTF_8).readAllAsString();
    return new Run(process.onExit().join().exitValue(), output);
  }
}
