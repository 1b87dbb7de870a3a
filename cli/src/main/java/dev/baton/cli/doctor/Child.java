package dev.baton.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.protocol.Wire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A process that answers {@link Question}s, one at a time. If it crashes or hangs, only that
 * question fails, and the next starts another.
 */
final class Child implements AutoCloseable {
  /** There is no answer. The message says why. */
  static final class Failure extends Exception {
    Failure(String message) {
      super(message);
    }
  }

  /** Enough for the head of a JVM's crash report. */
  private static final int LAST_LINES = 24;

  private static final Duration EXIT_TIMEOUT = Duration.ofSeconds(5);

  private final List<String> command;
  private final Duration deadline;
  private @Nullable Process process;

  /** Starts at once, so that two children can boot side by side. */
  Child(List<String> command, Duration deadline) {
    this.command = command;
    this.deadline = deadline;
    process = start();
  }

  <T> T ask(Question question, Class<T> type) throws Failure, InterruptedException {
    Process running = process != null ? process : start();
    process = running;
    FutureTask<String> reply = new FutureTask<>(() -> exchange(running, question));
    Thread.ofPlatform().daemon().start(reply);
    String line;
    try {
      line = reply.get(deadline.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      kill(running);
      throw new Failure(
          "a child process hung for %s s and was killed; check the host's load, and its kernel log for driver errors"
              .formatted(deadline.toSeconds()));
    } catch (ExecutionException e) {
      kill(running);
      throw new Failure(String.valueOf(e.getCause() != null ? e.getCause().getMessage() : e));
    }
    if (line.startsWith(Examiner.FAILURE)) {
      throw new Failure(Wire.JSON.readTree(line.substring(Examiner.FAILURE.length())).asString());
    }
    return Wire.JSON.readValue(line.substring(Examiner.ANSWER.length()), type);
  }

  /** It holds nothing that outlives it, and has closed its links before each answer. */
  @Override
  public void close() throws InterruptedException {
    if (process != null) {
      kill(process);
    }
  }

  private Process start() {
    try {
      return new ProcessBuilder(command).redirectErrorStream(true).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void kill(Process running) throws InterruptedException {
    process = null;
    running.toHandle().destroyForcibly();
    running.waitFor(EXIT_TIMEOUT);
  }

  private static String exchange(Process running, Question question)
      throws Failure, IOException, InterruptedException {
    Deque<String> last = new ArrayDeque<>();
    try {
      running.outputWriter(UTF_8).append(Examiner.line(question)).append('\n').flush();
    } catch (IOException alreadyEnded) {
      // Its output and its status say more than a broken pipe does.
    }
    for (String line; (line = running.inputReader(UTF_8).readLine()) != null; ) {
      if (line.startsWith(Examiner.ANSWER) || line.startsWith(Examiner.FAILURE)) {
        return line;
      }
      if (line.chars().anyMatch(Character::isLetter) && !line.contains("incubator modules")) {
        last.add(line.strip());
      }
      if (last.size() > LAST_LINES) {
        last.remove();
      }
    }
    throw new Failure(
        "a child process ended with status %s%s"
            .formatted(
                running.waitFor(), last.isEmpty() ? "" : ", saying:\n" + String.join("\n", last)));
  }
}
