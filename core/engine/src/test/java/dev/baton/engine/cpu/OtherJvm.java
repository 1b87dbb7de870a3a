package dev.baton.engine.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a class of these tests in a JVM of its own. */
final class OtherJvm {
  private OtherJvm() {}

  static String lastLineOf(Class<?> main, String... options)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(options));
    command.addAll(
        List.of(
            "--add-modules=jdk.incubator.vector",
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            System.getProperty("java.class.path"),
            main.getName()));
    Process process = new ProcessBuilder(command).start();
    List<String> lines = process.inputReader().readAllLines();
    assertThat(process.waitFor())
        .as("%s%n%s", lines, process.errorReader().readAllAsString())
        .isZero();
    return lines.getLast();
  }
}
