package dev.baton.bench.soak;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.baton.protocol.Wire;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One streamed request, read as it comes. Thread-safe. */
public final class Reception {
  private static final String DATA = "data: ";

  private final Map<Integer, List<String>> choices = new TreeMap<>();
  private final CompletableFuture<Void> over = new CompletableFuture<>();
  private final CompletableFuture<Void> begun = new CompletableFuture<>();
  private final CompletableFuture<?> exchange;
  private final int wantedEvents;
  private int events;
  private long lastEventNanos;
  private long longestPauseNanos;
  private @Nullable String failure = "the stream ended before [DONE]";

  /** Sends the body with {@code stream} set, and reads all of the answer. */
  public Reception(HttpClient http, URI router, Map<String, Object> body) {
    this(http, router, body, Integer.MAX_VALUE);
  }

  /** The same, but it is over after so many events. The caller then hangs up. */
  Reception(HttpClient http, URI router, Map<String, Object> body, int wantedEvents) {
    this.wantedEvents = wantedEvents;
    ObjectNode json = Wire.JSON.<ObjectNode>valueToTree(body).put("stream", true);
    String route = body.containsKey("messages") ? "/v1/chat/completions" : "/v1/completions";
    HttpRequest request =
        HttpRequest.newBuilder(router.resolve(route))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(json.toString()))
            .build();
    exchange = http.sendAsync(request, HttpResponse.BodyHandlers.fromLineSubscriber(new Lines()));
    var _ = exchange.whenComplete((_, error) -> ended(error));
  }

  public synchronized int events() {
    return events;
  }

  /** Between two events. */
  public synchronized Duration longestPause() {
    return Duration.ofNanos(longestPauseNanos);
  }

  /** Returns at the deadline too, or at the end of an answer that has none. */
  void awaitFirstEvent(Duration deadline) {
    CompletableFuture.anyOf(begun, over)
        .completeOnTimeout(null, deadline.toNanos(), NANOSECONDS)
        .join();
  }

  /** Waits for the end. An answer that takes longer than the deadline has failed. */
  public Answer await(Duration deadline) {
    try {
      over.copy().orTimeout(deadline.toNanos(), NANOSECONDS).join();
    } catch (CompletionException _) {
      end("it had not ended after %d s".formatted(deadline.toSeconds()));
      exchange.cancel(true);
    }
    synchronized (this) {
      return new Answer(choices, failure);
    }
  }

  private synchronized void read(String line) {
    if (over.isDone() || line.isEmpty() || line.startsWith(":")) {
      return;
    }
    if (line.equals(DATA + "[DONE]")) {
      failure = null;
      return;
    }
    JsonNode event =
        Wire.JSON.readTree(line.startsWith(DATA) ? line.substring(DATA.length()) : line);
    if (event.has("error")) {
      end(event.toString());
    }
    event.path("choices").forEach(this::add);
    if (events >= wantedEvents) {
      end(null);
    }
  }

  private void add(JsonNode choice) {
    choice.at("/delta/tool_calls").forEach(call -> call.asObject().remove("id"));
    choices
        .computeIfAbsent(choice.required("index").asInt(), _ -> new ArrayList<>())
        .add(choice.toString());
    long now = System.nanoTime();
    if (events++ > 0) {
      longestPauseNanos = Math.max(longestPauseNanos, now - lastEventNanos);
    }
    lastEventNanos = now;
    begun.complete(null);
  }

  private synchronized void ended(@Nullable Throwable error) {
    end(error == null ? failure : "the connection failed: " + causes(error));
  }

  private static String causes(Throwable error) {
    return error.getCause() == null
        ? error.toString()
        : error + ", from " + causes(error.getCause());
  }

  private synchronized void end(@Nullable String reason) {
    if (over.complete(null)) {
      failure = reason;
    }
  }

  private final class Lines implements Flow.Subscriber<String> {
    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      subscription.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(String line) {
      try {
        read(line);
      } catch (JacksonException e) {
        end("a line is no event: " + line);
      }
    }

    @Override
    public void onError(Throwable error) {
      ended(error);
    }

    @Override
    public void onComplete() {
      ended(null);
    }
  }
}
