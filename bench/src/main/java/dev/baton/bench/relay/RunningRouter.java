package dev.baton.bench.relay;

import dev.baton.bench.LoggedProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.List;
import java.util.function.Function;

/** An entrant's process, on the routers' core. */
final class RunningRouter implements AutoCloseable {
  /** What one load took. */
  record Lap(double[] millis, double cpuSeconds) {}

  private static final Load PROBE = new Load(1, 1, 1, 10, 1, 0);

  final String name;
  private final URI url = URI.create("http://127.0.0.1:" + freePort());
  private final Workers workers;
  private final LoggedProcess process;

  RunningRouter(Entrant entrant, Workers workers, Function<List<String>, ProcessBuilder> launcher)
      throws IOException {
    this.name = entrant.name();
    this.workers = workers;
    ProcessBuilder launch = launcher.apply(entrant.launch().command(url.getPort(), workers));
    // Or sglang-router would look for the workers' model on the hub.
    launch.environment().put("HF_HUB_OFFLINE", "1");
    process = new LoggedProcess(launch);
  }

  static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Until a chat passes through both of its legs. */
  void awaitReady() throws IOException, InterruptedException {
    process.await(
        name + " has not started",
        () -> {
          long before = workers.prefilled();
          try {
            PROBE.send(url);
            return workers.prefilled() > before;
          } catch (IOException _) {
            return false;
          }
        });
  }

  /** Throws unless every answer is right and every prompt has reached a prefill worker too. */
  Lap run(Load load) throws IOException, InterruptedException {
    long prefilled = workers.prefilled() + load.chats();
    double before = process.cpuSeconds();
    double[] millis;
    try {
      millis = load.send(url);
    } catch (IOException e) {
      throw process.failure(name + " has failed (" + e.getMessage() + ")");
    }
    // SGLang's two legs run at once, so the prefill's may be the later.
    process.await(name + " has left out a prefill", () -> workers.prefilled() >= prefilled);
    return new Lap(millis, process.cpuSeconds() - before);
  }

  double peakResidentMib() throws IOException {
    return process.peakResidentMib().orElseThrow();
  }

  @Override
  public void close() throws IOException {
    process.close();
  }
}
