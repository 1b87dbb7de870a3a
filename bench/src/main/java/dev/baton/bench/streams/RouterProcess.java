package dev.baton.bench.streams;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A router whose collector logs what it does, which is where the heap's figures come from. */
final class RouterProcess implements AutoCloseable {
  private static final Duration START_WAIT = Duration.ofMinutes(2);
  private static final Duration POLL = Duration.ofMillis(100);

  private static final Pattern LISTENING = Pattern.compile("listening on (\\S+)");
  private static final Pattern READY = Pattern.compile("decode node .* is (ready)");
  private static final Pattern LIMIT = Pattern.compile("Heap Max Capacity: (\\w+)");
  private static final Pattern KEPT = Pattern.compile("Pause .* \\d+M->(\\d+)M");
  private static final Pattern PEAK_RESIDENT = Pattern.compile("VmHWM:\\s*(\\d+) kB");

  private final Path log;
  private final Process process;

  RouterProcess(ProcessBuilder launch) throws IOException {
    log = Files.createTempFile("baton-router-", ".log");
    launch.environment().merge("JDK_JAVA_OPTIONS", " -Xlog:gc,gc+init", String::concat);
    process = launch.redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }

  /** Its address, once it has heard from so many nodes. */
  URI awaitReady(int nodes) throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(START_WAIT);
    while (find(LISTENING, log).isEmpty() || find(READY, log).size() < nodes) {
      if (!process.isAlive() || Instant.now().isAfter(deadline)) {
        throw failure("the router has not started");
      }
      Thread.sleep(POLL);
    }
    return URI.create("http://" + find(LISTENING, log).getFirst());
  }

  /** Such as {@code 512M}. A launcher's JVM may have logged its own before. */
  String heapLimit() throws IOException {
    return find(LIMIT, log).getLast();
  }

  /** The most that a collection has left. A young one leaves old garbage too. */
  int peakKeptMib() throws IOException {
    return find(KEPT, log).stream().mapToInt(Integer::parseInt).max().orElseThrow();
  }

  /** Empty where there is no {@code /proc}. */
  Optional<Double> peakResidentMib() throws IOException {
    Path status = Path.of("/proc/" + process.pid(), "status");
    return Files.exists(status)
        ? find(PEAK_RESIDENT, status).stream().findAny().map(kib -> Long.parseLong(kib) / 1024.0)
        : Optional.empty();
  }

  IllegalStateException failure(String what) throws IOException {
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
