package dev.baton.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.protocol.Wire;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * The program of a {@link Child}. A question is a line with its class and its JSON. A reply is a
 * marked line, because native code prints to the same stream.
 */
public final class Examiner {
  static final String ANSWER = "baton-doctor answer ";
  static final String FAILURE = "baton-doctor failure ";

  private Examiner() {}

  /** Ends with its input, even if a question hangs, and so never outlives the doctor. */
  public static void main(String[] args) {
    ExecutorService worker = Executors.newSingleThreadExecutor();
    new BufferedReader(new InputStreamReader(System.in, UTF_8))
        .lines()
        .forEach(line -> worker.execute(() -> reply(line)));
    Runtime.getRuntime().halt(0);
  }

  static String line(Question question) {
    return question.getClass().getName() + " " + Wire.JSON.writeValueAsString(question);
  }

  private static void reply(String line) {
    String reply;
    try {
      String[] parts = line.split(" ", 2);
      Question question =
          Wire.JSON.readValue(parts[1], Class.forName(parts[0]).asSubclass(Question.class));
      reply = ANSWER + Wire.JSON.writeValueAsString(question.answer());
    } catch (ClassNotFoundException | RuntimeException | LinkageError e) {
      String cause = e.getMessage() != null ? e.getMessage() : e.toString();
      reply = FAILURE + Wire.JSON.writeValueAsString(cause);
    }
    System.out.writeBytes(("\n" + reply + "\n").getBytes(UTF_8));
    System.out.flush();
  }
}
