package dev.baton.bench.streams;

import dev.baton.protocol.Wire;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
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
  static final int PROMPT_WORDS = 750;
  static final int ANSWER_TOKENS = 256;

  /** For all streams to begin, and again for each to end. */
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private static final List<String> WORDS =
      List.of("the", "runner", "hands", "a", "baton", "to", "her", "team", "and", "rests");

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final CountDownLatch unbegun;
  private final String tokenText;
  private final List<Future<Void>> clients = new ArrayList<>();

  Audience(int size, String tokenText) {
    this.unbegun = new CountDownLatch(size);
    this.tokenText = tokenText;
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

  private static HttpRequest chat(URI router, long seed) {
    String prompt = prose(seed, PROMPT_WORDS);
    Map<String, Object> body =
        Map.of(
            "messages",
            List.of(Map.of("role", "user", "content", prompt)),
            "max_tokens",
            ANSWER_TOKENS,
            "stream",
            true);
    return HttpRequest.newBuilder(router.resolve("/v1/chat/completions"))
        .header("Content-Type", "application/json")
        .POST(HttpRequest.BodyPublishers.ofByteArray(Wire.JSON.writeValueAsBytes(body)))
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
        text.append(contentOf(last));
        if (!begun && !text.isEmpty()) {
          unbegun.countDown();
        }
      }
    } finally {
      if (text.isEmpty()) {
        unbegun.countDown();
      }
    }
    if (!last.equals("data: [DONE]") || !tokenText.repeat(ANSWER_TOKENS).contentEquals(text)) {
      throw new IOException("an answer is not whole, and ends with " + last);
    }
    return null;
  }

  private static String contentOf(String event) {
    return event.startsWith("data: {")
        ? Wire.JSON
            .readTree(event.substring("data: ".length()))
            .at("/choices/0/delta/content")
            .asString("")
        : "";
  }

  @Override
  public void close() {
    threads.shutdownNow();
    http.shutdownNow();
  }
}
