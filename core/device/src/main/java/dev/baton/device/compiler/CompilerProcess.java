package dev.baton.device.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.device.DeviceException;
import dev.baton.device.DeviceKind;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * Compiles in a child JVM. The source goes to its input and the code comes back as one line of its
 * output, so no file is written, and whatever else it prints is the log.
 */
record CompilerProcess(DeviceKind kind, Path library, String architecture) {
  private static final String CODE = "compiled: ";

  /** The status with which the child reports an error in the source. */
  private static final int REFUSED = 3;

  /** The child. Its arguments are this record's parts. */
  public static void main(String[] args) throws IOException {
    String source = new String(System.in.readAllBytes(), UTF_8);
    try {
      Rtc rtc = Rtc.load(DeviceKind.valueOf(args[0]), Path.of(args[1]));
      IO.println("\n" + CODE + Base64.getEncoder().encodeToString(rtc.compile(source, args[2])));
    } catch (DeviceException e) {
      IO.println(e.getMessage());
      System.exit(REFUSED);
    }
  }

  /** Not if these classes lie in a nested jar, or the runtime was packed without its launcher. */
  static boolean canStart() {
    return Files.isExecutable(java()) && classes().isPresent();
  }

  byte[] compile(String source, Duration deadline) {
    Process child = start();
    CompletableFuture<Process> ended =
        child.onExit().orTimeout(deadline.toMillis(), TimeUnit.MILLISECONDS);
    var _ = ended.whenComplete((_, _) -> child.toHandle().destroyForcibly());
    try (OutputStream input = child.getOutputStream()) {
      input.write(source.getBytes(UTF_8));
    } catch (IOException alreadyEnded) {
      // Its output and its status say more than a broken pipe does.
    }
    List<String> output = child.inputReader(UTF_8).lines().toList();
    if (ended.exceptionally(_ -> null).join() == null) {
      throw failure("hung for %d s and was killed".formatted(deadline.toSeconds()), output);
    }
    return switch (child.exitValue()) {
      case 0 ->
          output.stream()
              .filter(line -> line.startsWith(CODE))
              .findFirst()
              .map(line -> Base64.getDecoder().decode(line.substring(CODE.length())))
              .orElseThrow(() -> failure("gave no code", output));
      case REFUSED -> throw failure("failed", output);
      default -> throw failure("crashed with status " + child.exitValue(), output);
    };
  }

  private Process start() {
    try {
      ProcessBuilder builder =
          new ProcessBuilder(
              java().toString(),
              "--enable-native-access=ALL-UNNAMED",
              "-Xmx256m",
              "-XX:+UseSerialGC",
              "-XX:TieredStopAtLevel=1",
              "-XX:-UsePerfData",
              "-XX:+SuppressFatalErrorMessage",
              "-XX:-CreateCoredumpOnCrash",
              "-cp",
              Path.of(classes().orElseThrow().toURI()).toString(),
              getClass().getName(),
              kind.name(),
              library.toString(),
              architecture);
      // A node's heap size, collector and agents are not for the child.
      builder
          .environment()
          .keySet()
          .removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
      return builder.redirectErrorStream(true).start();
    } catch (IOException | URISyntaxException e) {
      throw new DeviceException("cannot start a process for the kernels' compiler: " + e, e);
    }
  }

  private static Path java() {
    return Path.of(System.getProperty("java.home"), "bin", "java");
  }

  private static Optional<URL> classes() {
    return Optional.ofNullable(CompilerProcess.class.getProtectionDomain().getCodeSource())
        .map(CodeSource::getLocation)
        .filter(location -> location.getProtocol().equals("file"));
  }

  private DeviceException failure(String how, List<String> output) {
    String log =
        output.stream().filter(line -> !line.startsWith(CODE)).collect(Collectors.joining("\n"));
    return new DeviceException(
        "%s for %s %s%n%s".formatted(Rtc.name(kind), architecture, how, log).strip());
  }
}
