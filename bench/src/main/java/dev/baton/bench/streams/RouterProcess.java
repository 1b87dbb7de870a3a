package dev.baton.bench.streams;

import dev.baton.bench.LoggedProcess;
import java.io.IOException;
import java.net.URI;
import java.util.regex.Pattern;

/** A router whose collector logs what it does, which is where the heap's figures come from. */
final class RouterProcess implements AutoCloseable {
  private static final Pattern LISTENING = Pattern.compile("listening on (\\S+)");
  private static final Pattern READY = Pattern.compile("decode node .* is (ready)");
  private static final Pattern LIMIT = Pattern.compile("Heap Max Capacity: (\\w+)");
  private static final Pattern KEPT = Pattern.compile("Pause .* \\d+M->(\\d+)M");

  final LoggedProcess process;

  RouterProcess(ProcessBuilder launch) throws IOException {
    launch.environment().merge("JDK_JAVA_OPTIONS", " -Xlog:gc,gc+init", String::concat);
    process = new LoggedProcess(launch);
  }

  /** Its address, once it has heard from so many nodes. */
  URI awaitReady(int nodes) throws IOException, InterruptedException {
    process.await(
        "the router has not started",
        () -> !process.find(LISTENING).isEmpty() && process.find(READY).size() >= nodes);
    return URI.create("http://" + process.find(LISTENING).getFirst());
  }

  /** Such as {@code 512M}. A launcher's JVM may have logged its own before. */
  String heapLimit() throws IOException {
    return process.find(LIMIT).getLast();
  }

  /** The most that a collection has left. A young one leaves old garbage too. */
  int peakKeptMib() throws IOException {
    return process.find(KEPT).stream().mapToInt(Integer::parseInt).max().orElseThrow();
  }

  @Override
  public void close() throws IOException {
    process.close();
  }
}
