package dev.baton.cli.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.cli.options.Secret;
import dev.baton.protocol.Complaints;
import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs child processes, a thread for each, and relays their output. Until {@link #keepAlive} an
 * exit is a failed start; from then on the child is started again.
 */
public final class Supervisor {
  /** Long enough for a signal to the whole process group to reach the supervisor too. */
  private static final Duration FIRST_RESTART_DELAY = Duration.ofSeconds(1);

  /** The delay doubles up to this while a child keeps dying sooner than this. */
  private static final Duration LONGEST_RESTART_DELAY = Duration.ofSeconds(30);

  /** An idle service stops sooner. {@link Shutdown} waits for those that have requests. */
  private static final Duration STOP_WAIT = Duration.ofSeconds(3);

  /** Freeing a large pool takes the kernel a while. */
  private static final Duration KILL_WAIT = Duration.ofSeconds(10);

  /** The JVM has no flag to keep this to itself. */
  private static final String VECTOR_API_NOTICE = "WARNING: Using incubator modules";

  /** They are meant for a role's own command, and would lead a child to another cluster. */
  private static final Pattern ROLES_OWN_VARIABLE =
      Pattern.compile(
          "BATON_(POOL|POOLS_.+|POD_SELECTOR|(NODE|PREFILL|DECODE|ROUTER)_URL|ROUTER_CA|BOOTSTRAP_PORT|SSL_(CERT|KEY)FILE)");

  private static final int ENDED_BY_SIGTERM = 128 + 15;

  /** An orderly one, as after a drain, is no reason to wait longer before the next start. */
  private record Ending(String text, boolean orderly) {}

  private final CountDownLatch stopping = new CountDownLatch(1);
  private final Map<Process, String> children = new HashMap<>();
  private volatile boolean restarting;
  private volatile @Nullable String failedStart;

  /**
   * A child that dies with the thread that starts it. It gets this process's variables, but none
   * about pools, joins or TLS, and of the secrets only those that are given.
   */
  public static ProcessBuilder launch(List<String> command, Map<String, String> secrets) {
    ProcessBuilder launch = new ProcessBuilder(Exec.tethered(command)).redirectErrorStream(true);
    Stream.of(Secret.values()).map(Secret::variable).forEach(launch.environment()::remove);
    launch.environment().keySet().removeIf(ROLES_OWN_VARIABLE.asMatchPredicate());
    launch.environment().putAll(secrets);
    return launch;
  }

  public void start(String name, List<String> command, Map<String, String> secrets) {
    ProcessBuilder launch = launch(command, secrets);
    Thread.ofPlatform().name(name).daemon().start(() -> supervise(name, launch));
  }

  public Optional<String> failedStart() {
    return Optional.ofNullable(failedStart);
  }

  public void requireNoFailedStart() {
    if (failedStart != null) {
      throw new IllegalStateException(failedStart);
    }
  }

  public void keepAlive() {
    restarting = true;
  }

  public void awaitStop() throws InterruptedException {
    stopping.await();
  }

  /** Starts no child again, asks those of these names to stop, and returns them. */
  List<Process> beginStop(Predicate<String> names) {
    List<Process> asked;
    synchronized (children) {
      stopping.countDown();
      asked = children.keySet().stream().filter(child -> names.test(children.get(child))).toList();
    }
    asked.forEach(child -> child.toHandle().destroy()); // Process.destroy would cut its output
    return asked;
  }

  /** Asks each child to stop, kills those that are slow to, and returns when all are gone. */
  public void stop() {
    List<Process> running = beginStop(_ -> true);
    Instant deadline = Instant.now().plus(STOP_WAIT);
    try {
      for (Process child : running) {
        if (!child.waitFor(Duration.between(Instant.now(), deadline))) {
          child.destroyForcibly();
        }
      }
      for (Process child : running) {
        child.waitFor(KILL_WAIT);
      }
    } catch (InterruptedException e) {
      running.forEach(Process::destroyForcibly);
      Thread.currentThread().interrupt();
    }
  }

  private void supervise(String name, ProcessBuilder launch) {
    Duration delay = FIRST_RESTART_DELAY;
    try {
      while (true) {
        Instant started = Instant.now();
        Ending ending = runOnce(name, launch);
        if (ending.orderly() || Instant.now().isAfter(started.plus(LONGEST_RESTART_DELAY))) {
          delay = FIRST_RESTART_DELAY;
        }
        if (stopping.await(delay.toMillis(), MILLISECONDS)) {
          return;
        }
        if (!restarting && failedStart == null) {
          failedStart = "the " + name + " " + ending.text();
        }
        if (!restarting) {
          return;
        }
        System.err.println("baton: the " + name + " " + ending.text() + "; restarting it");
        Duration doubled = delay.multipliedBy(2);
        delay = doubled.compareTo(LONGEST_RESTART_DELAY) < 0 ? doubled : LONGEST_RESTART_DELAY;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Ending runOnce(String name, ProcessBuilder launch) throws InterruptedException {
    Process child;
    synchronized (children) {
      if (stopping.getCount() == 0) {
        return new Ending("was not started", false);
      }
      try {
        child = launch.start();
      } catch (IOException e) {
        return new Ending("could not be started: " + e.getMessage(), false);
      }
      children.put(child, name);
    }
    String cause = null;
    try (BufferedReader output = child.inputReader(UTF_8)) {
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        int mark = line.indexOf(Complaints.CANNOT_START);
        if (mark >= 0 && !restarting) { // the command says it once, in the user's terms
          cause = line.substring(mark + Complaints.CANNOT_START.length());
        } else if (!line.startsWith(VECTOR_API_NOTICE)) {
          System.err.println(line);
        }
      }
    } catch (IOException e) {
      child.destroyForcibly();
    }
    int status = child.waitFor();
    synchronized (children) {
      children.remove(child);
    }
    if (cause != null) {
      return new Ending("cannot start: " + cause, false);
    }
    return status == 0 || status == ENDED_BY_SIGTERM
        ? new Ending("has stopped", true)
        : new Ending("exited with status " + status, false);
  }
}
