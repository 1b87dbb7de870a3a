package dev.baton.device;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.device.binding.Toolkit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The vendors' real libraries and headers. Tests that lack them are skipped, except in CI. */
public final class GpuTools {
  private static final Path FOLDER = Path.of(System.getProperty("baton.root"), ".tools/gpu");

  private GpuTools() {}

  public static String path(String within) {
    assumeTrue(
        Files.exists(FOLDER.resolve("installed")) || "true".equals(System.getenv("CI")),
        "run scripts/gpu-tools.sh");
    return FOLDER.resolve(within).toString();
  }

  /** ROCm 6 or CUDA 12, with a stub for NVIDIA's driver. */
  public static Toolkit toolkit(DeviceKind kind) {
    return new Toolkit(
        kind,
        Map.of(
            "BATON_ROCM_LIB",
            path("lib"),
            "BATON_CUDA_LIB",
            path("lib") + ":" + path("targets/x86_64-linux/lib/stubs")));
  }

  /** The output of a command that must succeed. */
  public static String run(String input, String... command) {
    try {
      Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
      try (var in = process.outputWriter(UTF_8)) {
        in.write(input);
      }
      String output = process.inputReader(UTF_8).readAllAsString();
      assertThat(process.onExit().join().exitValue()).as("%s", output).isZero();
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
