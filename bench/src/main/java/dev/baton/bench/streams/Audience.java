package dev.baton.bench.streams;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Clients that all start a chat at once, each on a connection of its own, and check its stream. */
final class Audience implements AutoCloseable {
  /** What each client asks for. */
  record Ask(Api api, int promptWords, int answerTokens) {}

  /** For all streams to begin, and again for each to end. */
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private static final List<String> WORDS =
      List.of("the", "runner", "hands", "a", "baton", "to", "her", "team", "and", "rests");

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final CountDownLatch unbegun;
  private final Ask ask;
  private final List<Future<Void>> clients = new ArrayList<>();

  Audience(int size, Ask ask) {
    this.unbegun = new CountDownLatch(size);
    this.ask = ask;
  }

  /** Returns when each has its first token, or has failed. */
  void begin(URI router) throws InterruptedException, TimeoutException {
    for (long client = unbegun.getCount(); client > 0; client--) {
      HttpRequest request = chat(router, client);
      clients.add(threads.submit(() -> listen(request)));
    }
    if (!unbegun.await(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
      throw new TimeoutException(unbegun.getCount() + " streams have not begun");
    }
  }

  /** Returns when each has its whole answer, and otherwise throws. */
  void finish() throws InterruptedException, ExecutionException, TimeoutException {
    for (Future<Void> client : clients) {
      client.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }
  }

  /** Each word is one token in a real model's vocabulary. */
  static String prose(long seed, int words) {
    return new SplittableRandom(seed)
        .ints(words, 0, WORDS.size())
        .mapToObj(WORDS::get)
        .collect(Collectors.joining(" "));
  }

  private HttpRequest chat(URI router, long seed) {
    byte[] body = ask.api().body(List.of(prose(seed, ask.promptWords())), ask.answerTokens());
    return HttpRequest.newBuilder(router.resolve(ask.api().route))
        .header("Content-Type", "application/json")
        .POST(HttpRequest.BodyPublishers.ofByteArray(body))
        .build();
  }

  private @Nullable Void listen(HttpRequest request) throws IOException, InterruptedException {
    StringBuilder text = new StringBuilder();
    String last = "";
    try (Stream<String> lines = http.send(request, HttpResponse.BodyHandlers.ofLines()).body()) {
      for (Iterator<String> events = lines.filter(line -> !line.isEmpty()).iterator();
          events.hasNext(); ) {
        last = events.next();
        boolean begun = !text.isEmpty();
        text.append(ask.api().textOf(last));
        if (!begun && !text.isEmpty()) {
          unbegun.countDown();
        }
      }
    } finally {
      if (text.isEmpty()) {
        unbegun.countDown();
      }
    }
    if (!ask.api().isEnd(last)
        || !InstantNode.TOKEN_TEXT.repeat(ask.answerTokens()).contentEquals(text)) {
      throw new IOException("an answer is not whole, and ends with " + last);
    }
    return null;
  }

  @Override
  public void close() {
    threads.shutdownNow();
    http.shutdownNow();
  }
}
