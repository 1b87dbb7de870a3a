package dev.baton.bench.relay;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Chats that arrive at random times, the same for every router, however slowly it answers.
 *
 * @param clients each on a connection of its own; a chat that finds none free waits, on the clock
 */
record Load(
    int chats, double perSecond, int clients, int promptTokens, int answerTokens, int stepMillis) {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /** For the clients to connect. */
  private static final Duration HEAD_START = Duration.ofMillis(100);

  private static final AtomicInteger NUMBERS = new AtomicInteger();

  /**
   * The milliseconds from when each chat was due until its first event. Throws unless every answer
   * is, byte for byte, what the worker wrote.
   */
  double[] send(URI url) throws IOException, InterruptedException {
    long[] due = schedule();
    double[] millis = new double[chats];
    int firstNumber = NUMBERS.getAndAdd(chats);
    AtomicInteger taken = new AtomicInteger();
    Callable<double[]> client =
        () -> {
          try (Socket socket = new Socket(url.getHost(), url.getPort());
              Connection connection = new Connection(socket)) {
            socket.setSoTimeout((int) PATIENCE.toMillis());
            for (int i; (i = taken.getAndIncrement()) < chats; ) {
              Chat chat = new Chat(firstNumber + i, promptTokens, answerTokens, stepMillis);
              millis[i] = (ask(connection, url, chat, due[i]) - due[i]) / 1e6;
            }
          }
          return millis;
        };
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (Future<double[]> each : threads.invokeAll(Collections.nCopies(clients, client))) {
        each.get();
      }
    } catch (ExecutionException e) {
      throw new IOException(e.getMessage(), e);
    }
    return millis;
  }

  private long[] schedule() {
    SplittableRandom random = new SplittableRandom(chats);
    long[] due = new long[chats];
    Arrays.setAll(due, _ -> (long) (random.nextExponential() * 1e9 / perSecond));
    due[0] = System.nanoTime() + HEAD_START.toNanos();
    Arrays.parallelPrefix(due, Long::sum);
    return due;
  }

  /** When the first event came. */
  private static long ask(Connection connection, URI url, Chat chat, long dueNanos)
      throws IOException {
    byte[][] body = chat.body();
    for (long wait; (wait = dueNanos - System.nanoTime()) > 0; ) {
      LockSupport.parkNanos(wait);
    }
    connection.sendMessage(
        "POST /v1/chat/completions HTTP/1.1\r\nHost: " + url.getAuthority(),
        "application/json",
        body);
    Connection.Head head = connection.readHead();
    if (head.length() != Connection.CHUNKED) {
      throw new IOException(
          "no stream, but " + head.firstLine() + " " + Connection.text(connection.readBody(head)));
    }
    StringBuilder answer = new StringBuilder();
    long[] firstNanos = {0};
    connection.readChunks(chunk -> {
      if (answer.isEmpty()) {
        firstNanos[0] = System.nanoTime();
      }
      answer.append(chunk);
    });
    if (!chat.answer().contentEquals(answer)) {
      throw new IOException(
          "the answer to "
              + chat
              + " has changed, and ends with "
              + answer.substring(Math.max(0, answer.length() - 300)));
    }
    return firstNanos[0];
  }
}
