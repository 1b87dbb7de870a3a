package dev.baton.bench.soak;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** A process that the soak has started, and so the only kind that it signals. Thread-safe. */
public final class Child {
  /** A child may be tethered to the thread that starts it, so that thread never ends. */
  private static final Executor STARTER =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().name("starter").daemon().factory());

  private static final int ENDED_BY_SIGTERM = 128 + 15;

  private final String name;
  private final URI url;
  private final ProcessBuilder launch;
  private boolean provisional;
  private Process process;
  private boolean dismissed;

  /** Starts it, and does not wait until it serves. */
  public Child(String name, URI url, ProcessBuilder launch) {
    this(name, url, launch, launch);
  }

  /** Runs as {@code first} until {@link #takeItsPlace}. */
  public Child(String name, URI url, ProcessBuilder first, ProcessBuilder launch) {
    this.name = name;
    this.url = url;
    this.launch = launch;
    provisional = !first.command().equals(launch.command());
    process = start(first);
  }

  /** Starts it anew as it is to stay, unless it runs so already. */
  synchronized void takeItsPlace() {
    if (provisional) {
      provisional = false;
      kill();
      restart();
    }
  }

  String name() {
    return name;
  }

  public URI url() {
    return url;
  }

  synchronized long pid() {
    return process.pid();
  }

  synchronized void restart() {
    process = start(launch);
    dismissed = false;
  }

  /** Sends SIGKILL, and returns when it is gone. */
  void kill() {
    dismiss().destroyForcibly().onExit().join();
  }

  /** Sends SIGTERM, and throws unless it then exits cleanly. */
  void drain() throws InterruptedException {
    Process leaving = dismiss();
    leaving.destroy();
    if (!leaving.waitFor(Fleet.PATIENCE)) {
      throw new IllegalStateException(name + " has not exited after SIGTERM");
    }
    int status = leaving.exitValue();
    if (status != 0 && status != ENDED_BY_SIGTERM) {
      throw new IllegalStateException("%s ended its drain with status %d".formatted(name, status));
    }
  }

  /** Stops it for so long, with its sockets open. */
  void freeze(Duration time) throws IOException, InterruptedException {
    signal("STOP");
    try {
      Thread.sleep(time);
    } finally {
      signal("CONT");
    }
  }

  /** Throws if it has ended without being told to. */
  synchronized void checkAlive() {
    if (!dismissed && !process.isAlive()) {
      throw new IllegalStateException(
          "%s has exited by itself with status %d".formatted(name, process.exitValue()));
    }
  }

  private synchronized Process dismiss() {
    dismissed = true;
    return process;
  }

  private synchronized void signal(String signal) throws IOException, InterruptedException {
    // Once a process has ended, its pid may be another's.
    if (process.isAlive()
        && new ProcessBuilder("sh", "-c", "kill -%s %d".formatted(signal, pid())).start().waitFor()
            != 0) {
      throw new IOException("cannot send SIG%s to %s".formatted(signal, name));
    }
  }

  private static Process start(ProcessBuilder launch) {
    return CompletableFuture.supplyAsync(
            () -> {
              try {
                return launch.start();
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            },
            STARTER)
        .join();
  }
}
