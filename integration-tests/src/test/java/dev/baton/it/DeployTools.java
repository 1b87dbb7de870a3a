package dev.baton.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What {@code scripts/deploy-tools.sh} installs, and how the tests run it. */
final class DeployTools {
  private static final Path FOLDER = Installation.ROOT.resolve(".tools/kubernetes");
  static final Path BASE_IMAGE = FOLDER.resolve("base.tar");

  private DeployTools() {}

  /** Skips the test if they are missing, except in CI, where it goes on to fail. */
  static void assumeInstalled() {
    assumeInstalled(BASE_IMAGE);
  }

  static void assumeInstalled(Path part) {
    assumeTrue(
        Files.exists(part) || System.getenv("CI") != null,
        "scripts/deploy-tools.sh has not been run");
  }

  /** It inherits no variable and no home, so it can find none of the user's clusters. */
  static ProcessBuilder program(String name, Path home, String... arguments) {
    ProcessBuilder program = new ProcessBuilder(FOLDER.resolve("bin").resolve(name).toString());
    program.command().addAll(List.of(arguments));
    program.environment().clear();
    program.environment().put("HOME", home.toString());
    return program;
  }

  /** What it printed, once it has succeeded. */
  static String run(ProcessBuilder command) {
    try {
      Process process = command.redirectErrorStream(true).start();
      String output = process.inputReader(UTF_8).readAllAsString();
      assertThat(process.onExit().join().exitValue()).as("%s", output).isZero();
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Process start(ProcessBuilder command, Path log) throws IOException {
    return command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }
}
