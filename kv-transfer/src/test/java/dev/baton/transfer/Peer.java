package dev.baton.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;

/** A real second process, which runs {@link PeerMain}. */
final class Peer implements AutoCloseable {
  private static final String ENDED = "ended";
  private static final Duration LONGEST_COMMAND = Duration.ofMinutes(12);

  private final Process process;
  private final List<String> log = new CopyOnWriteArrayList<>();
  private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();
  private String card = "";

  Peer(Process process) {
    this.process = process;
    Thread.ofPlatform().daemon().start(this::listen);
  }

  /** Waits until it listens. */
  String card() {
    if (card.isEmpty()) {
      card = answer();
    }
    return card;
  }

  long pid() {
    return process.pid();
  }

  String log() {
    card();
    return logText();
  }

  /** Gives it one of {@link PeerMain}'s commands. */
  String ask(String command) throws IOException {
    card();
    process.outputWriter(UTF_8).append(command).append('\n').flush();
    return answer();
  }

  /** Has it link to an owner, read all and check it. Returns the link's report. */
  String readFrom(String ownersCard) throws IOException {
    return ask("read " + ownersCard);
  }

  String proc(String file) throws IOException {
    return Files.readString(Path.of("/proc", Long.toString(pid()), file));
  }

  Duration cpuTime() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  /** Stops it, with its sockets open, until the result is closed. */
  AutoCloseable freeze() throws Exception {
    signal("STOP");
    Outcomes.soon().until(() -> proc("status").contains("T (stopped)"));
    return () -> signal("CONT");
  }

  /** Lets it close its transfer and exit, and checks that it does so cleanly. */
  void quit() throws IOException, InterruptedException {
    process.getOutputStream().close();
    assertThat(process.waitFor(Outcomes.PATIENCE)).as(this::logText).isTrue();
    assertThat(process.exitValue()).as(this::logText).isZero();
  }

  void kill() {
    process.destroyForcibly();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private String logText() {
    return String.join("\n", log);
  }

  private void signal(String name) throws IOException, InterruptedException {
    Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid()).start();
    assertThat(kill.waitFor()).isZero();
  }

  private void listen() {
    try {
      process
          .inputReader(UTF_8)
          .lines()
          .forEach(line -> (line.startsWith(PeerMain.ANSWER) ? answers : log).add(line));
    } catch (UncheckedIOException killed) {
      log.add(killed.toString());
    }
    answers.add(ENDED);
  }

  private String answer() {
    try {
      String line = answers.poll(LONGEST_COMMAND.toSeconds(), SECONDS);
      assertThat(line).as(this::logText).startsWith(PeerMain.ANSWER);
      return String.valueOf(line).substring(PeerMain.ANSWER.length());
    } catch (InterruptedException e) {
      throw new AssertionError(logText(), e);
    }
  }
}
