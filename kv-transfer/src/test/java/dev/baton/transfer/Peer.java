package dev.baton.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A real second process that owns {@link PeerMain#BYTES} of patterned memory. */
final class Peer implements AutoCloseable {
  private final Process process;
  private final StringBuilder log = new StringBuilder();
  private final String card;

  Peer(Provider provider) throws IOException {
    this(provider, Map.of());
  }

  Peer(Provider provider, Map<String, String> environment, String... javaOptions)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"));
    command.addAll(List.of(javaOptions));
    command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-cp"));
    command.add(System.getProperty("java.class.path"));
    command.addAll(List.of(PeerMain.class.getName(), provider.name()));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().putAll(environment);
    process = builder.start();
    card = answer();
  }

  /** Skips the test on a developer's machine without UCX. In CI the test goes on, and fails. */
  static void assumeUcx() {
    assumeTrue(
        System.getenv("BATON_UCX_LIB") != null || "true".equals(System.getenv("CI")),
        "BATON_UCX_LIB is not set");
  }

  String card() {
    return card;
  }

  long pid() {
    return process.pid();
  }

  /** What it printed up to its last answer. */
  String log() {
    return log.toString();
  }

  /** Has it read from another process, and returns its link's report. */
  String readFrom(String otherCard) throws IOException {
    process.outputWriter(UTF_8).append(otherCard).append('\n').flush();
    return answer();
  }

  String proc(String file) throws IOException {
    return Files.readString(Path.of("/proc", Long.toString(pid()), file));
  }

  Duration cpuTime() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  void freeze() throws Exception {
    assertThat(new ProcessBuilder("sh", "-c", "kill -STOP " + pid()).start().waitFor()).isZero();
    await().until(this::isStopped);
  }

  /** Lets it close its transfer and exit, and returns its exit status. */
  int quit() throws Exception {
    process.getOutputStream().close();
    assertThat(process.waitFor(30, TimeUnit.SECONDS)).isTrue();
    return process.exitValue();
  }

  void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    kill();
  }

  private boolean isStopped() throws IOException {
    if (Files.exists(Path.of("/proc/self"))) {
      return proc("status").contains("T (stopped)");
    }
    Process ps = new ProcessBuilder("ps", "-o", "state=", "-p", Long.toString(pid())).start();
    return ps.inputReader(UTF_8).readLine().startsWith("T");
  }

  private String answer() throws IOException {
    String line;
    while ((line = process.inputReader(UTF_8).readLine()) != null) {
      if (line.startsWith(PeerMain.ANSWER)) {
        return line.substring(PeerMain.ANSWER.length());
      }
      log.append(line).append('\n');
    }
    throw new IOException("the peer ended:\n" + log);
  }
}
