package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Peer;
import dev.baton.protocol.Wire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A {@code baton node}, {@code prefill} or {@code decode} that a test can stop, kill and start
 * again.
 */
final class NodeProcess implements AutoCloseable {
  /**
   * Below the ports of {@code baton up} and of the kernel, so that none is taken in a restart. Each
   * test JVM has its own range.
   */
  private static final AtomicInteger PORTS =
      new AtomicInteger(
          10_000
              + 3000 * Integer.getInteger("baton.fork", 0)
              + ThreadLocalRandom.current().nextInt(2000));

  static final int ENDED_BY_SIGTERM = 128 + 15;

  final String role;
  final URI url = freeUrl();
  private final Path log;
  private final ProcessBuilder command;
  private Process process;

  /** Starts it, and does not wait. */
  NodeProcess(String role, Map<String, String> environment, String... flags) throws IOException {
    this.role = role;
    log = Installation.newLog(role);
    command = Installation.baton(role, "--port=" + url.getPort(), "--threads=1");
    command.command().addAll(List.of(flags));
    command
        .environment()
        .putAll(
            Map.of(
                "BATON_MODEL",
                Installation.TINY_MODEL,
                "BATON_DEVICE",
                "cpu",
                "BATON_KV_BLOCKS",
                "128"));
    command.environment().putAll(environment);
    command
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    start();
  }

  static URI freeUrl() {
    while (true) {
      try (var free =
          new ServerSocket(PORTS.incrementAndGet(), 1, InetAddress.getLoopbackAddress())) {
        return URI.create("http://127.0.0.1:" + free.getLocalPort());
      } catch (IOException _) {
        // taken; try the next
      }
    }
  }

  void start() throws IOException {
    process = command.start();
  }

  /** Adds to its variables for all later starts. */
  void set(String variable, String value) {
    command.environment().put(variable, value);
  }

  /** Sends SIGTERM, and does not wait. */
  void terminate() {
    process.destroy();
  }

  /** Waits until it has exited. */
  int exitStatus() throws InterruptedException {
    assertThat(process.waitFor(Cluster.PATIENCE)).as(this::output).isTrue();
    return process.exitValue();
  }

  /** Waits until it answers. */
  NodeStatus status() {
    return await()
        .pollDelay(Duration.ZERO)
        .atMost(Cluster.PATIENCE)
        .failFast(() -> assertThat(process.isAlive()).as(this::output).isTrue())
        .ignoreExceptions()
        .until(() -> get(Wire.STATUS, NodeStatus.class), _ -> true);
  }

  Peer peer() {
    return new Peer(status().id(), url);
  }

  /** Null until it has met that boot. */
  LinkStatus linkFrom(String id) {
    return status().links().stream().filter(link -> link.from().equals(id)).findAny().orElse(null);
  }

  <T> T get(String route, Class<T> type) {
    HttpRequest get = Cluster.request(url.resolve(route)).build();
    return Wire.JSON.readValue(
        Cluster.HTTP.sendAsync(get, BodyHandlers.ofString()).join().body(), type);
  }

  CompletableFuture<HttpResponse<String>> post(String route, Object message) {
    return Cluster.HTTP.sendAsync(
        Cluster.json(url.resolve(route), message), BodyHandlers.ofString());
  }

  boolean isAlive() {
    return process.isAlive();
  }

  long pid() {
    return process.pid();
  }

  String output() {
    try {
      return Files.readString(log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Stops it with its sockets open, until the result is closed. */
  AutoCloseable freeze() throws Exception {
    signal("STOP");
    return () -> signal("CONT");
  }

  void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    kill();
  }

  private void signal(String name) throws Exception {
    signal(name, pid());
  }

  static void signal(String name, long pid) throws Exception {
    assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid).start().waitFor())
        .isZero();
  }
}
