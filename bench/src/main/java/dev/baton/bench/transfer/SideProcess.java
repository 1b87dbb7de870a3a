package dev.baton.bench.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.device.DeviceKind;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Runs a {@link Side} in a JVM of its own, since a JVM holds one UCX with one set of options. */
final class SideProcess implements AutoCloseable {
  private static final Duration DEADLINE = Duration.ofMinutes(3);
  private static final Duration EXIT_WAIT = Duration.ofSeconds(5);

  private final Process process;

  SideProcess(Contender contender, DeviceKind kind, String role) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"),
                Side.class.getName(),
                contender.name(),
                kind.name(),
                role)
            .redirectErrorStream(true);
    builder.environment().putAll(contender.environment());
    process = builder.start();
    CompletableFuture.delayedExecutor(DEADLINE.toSeconds(), TimeUnit.SECONDS)
        .execute(process::destroyForcibly);
  }

  void tell(String line) throws IOException {
    process.outputWriter(UTF_8).append(line).append('\n').flush();
  }

  /** Throws with the process's own account if it failed. */
  String answer() throws IOException {
    String last = "";
    for (String line; (line = process.inputReader(UTF_8).readLine()) != null; last = line) {
      if (line.startsWith(Side.ANSWER)) {
        return line.substring(Side.ANSWER.length());
      }
      if (line.startsWith(Side.FAILURE)) {
        throw new IOException(line.substring(Side.FAILURE.length()));
      }
    }
    throw new IOException("its process ended or took too long: " + last);
  }

  @Override
  public void close() throws IOException, InterruptedException {
    process.getOutputStream().close();
    if (!process.waitFor(EXIT_WAIT)) {
      process.destroyForcibly();
    }
  }
}
