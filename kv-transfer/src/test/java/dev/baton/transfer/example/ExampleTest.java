package dev.baton.transfer.example;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExampleTest {
  private static final Path ROOT = Path.of(System.getProperty("baton.root"));

  @Test
  void theManualShowsThisVeryCode() throws IOException {
    String source =
        Files.readString(
            ROOT.resolve("kv-transfer/src/test/java/dev/baton/transfer/example/Example.java"));
    assertThat(Files.readString(ROOT.resolve("docs/transfer.md")))
        .contains(source.substring(source.indexOf("/**")));
  }

  @Test
  void oneProcessReadsAnother() throws IOException {
    Process owner = start();
    try {
      Process reader = start(owner.inputReader(UTF_8).readLine());
      assertThat(reader.inputReader(UTF_8).readAllAsString()).startsWith("Hello from the owner");
    } finally {
      owner.destroyForcibly();
    }
  }

  private static Process start(String... arguments) throws IOException {
    ProcessBuilder java =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            System.getProperty("java.class.path"),
            Example.class.getName());
    java.command().addAll(List.of(arguments));
    return java.redirectError(ProcessBuilder.Redirect.DISCARD).start();
  }
}
