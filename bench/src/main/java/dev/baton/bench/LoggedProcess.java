package dev.baton.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A process under measurement, whose output goes to a file until it is closed. */
public final class LoggedProcess implements AutoCloseable {
  /** What is waited for. */
  @FunctionalInterface
  public interface Condition {
    boolean holds() throws IOException, InterruptedException;
  }

  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Pattern PEAK_RESIDENT = Pattern.compile("VmHWM:\\s*(\\d+) kB");

  private final Path log;
  private final Process process;

  public LoggedProcess(ProcessBuilder launch) throws IOException {
    log = Files.createTempFile("baton-bench-", ".log");
    process = launch.redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }

  /** Throws the complaint if the process ends first, or takes too long. */
  public void await(String complaint, Condition condition)
      throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!condition.holds()) {
      if (!process.isAlive() || Instant.now().isAfter(deadline)) {
        throw failure(complaint);
      }
      Thread.sleep(POLL);
    }
  }

  /** The first group of each match in its output. */
  public List<String> find(Pattern pattern) throws IOException {
    return find(pattern, log);
  }

  /** Of all its threads, in the kernel too. */
  public double cpuSeconds() {
    return process.info().totalCpuDuration().orElseThrow().toNanos() / 1e9;
  }

  /** Empty where there is no {@code /proc}. */
  public Optional<Double> peakResidentMib() throws IOException {
    Path status = Path.of("/proc/" + process.pid(), "status");
    return Files.exists(status)
        ? find(PEAK_RESIDENT, status).stream().findAny().map(kib -> Long.parseLong(kib) / 1024.0)
        : Optional.empty();
  }

  public IllegalStateException failure(String what) throws IOException {
    List<String> lines = Files.readAllLines(log);
    return new IllegalStateException(
        what + "; its last line was: " + (lines.isEmpty() ? "" : lines.getLast()));
  }

  private static List<String> find(Pattern pattern, Path file) throws IOException {
    return pattern.matcher(Files.readString(file)).results().map(match -> match.group(1)).toList();
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    Files.delete(log);
  }
}
