package dev.baton.bench.streams;

import dev.baton.protocol.Wire;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sends requests to a router, and times them. Thread-safe. */
final class Caller implements AutoCloseable {
  static final String CHAT = Api.CHAT.route;
  static final String COMPLETIONS = "/v1/completions";

  private static final Duration PATIENCE = Duration.ofMinutes(5);

  /** A router sends nothing before the first token, so that is what {@code millis} waited for. */
  record Outcome(int status, double millis) {}

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final URI router;

  Caller(URI router) {
    this.router = router;
  }

  /** The body of a streamed chat of 16 tokens, unless the fields say otherwise. */
  static byte[] chat(String text, Map<String, Object> fields) {
    Map<String, Object> body = new HashMap<>(Map.of("max_tokens", 16, "stream", true));
    body.put("messages", List.of(Map.of("role", "user", "content", text)));
    body.putAll(fields);
    return Wire.JSON.writeValueAsBytes(body);
  }

  static byte[] chatWithSchema(Map<String, Object> schema) {
    Map<String, Object> format =
        Map.of("type", "json_schema", "json_schema", Map.of("name", "answer", "schema", schema));
    return chat("Answer in JSON.", Map.of("response_format", format));
  }

  Outcome post(String route, byte[] body) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(router.resolve(route))
            .timeout(PATIENCE)
            .POST(HttpRequest.BodyPublishers.ofByteArray(body))
            .build();
    long start = System.nanoTime();
    HttpResponse<InputStream> response =
        http.send(request, HttpResponse.BodyHandlers.ofInputStream());
    double millis = (System.nanoTime() - start) / 1e6;
    try (InputStream rest = response.body()) {
      rest.transferTo(OutputStream.nullOutputStream());
    }
    return new Outcome(response.statusCode(), millis);
  }

  /** Throws unless it is answered. */
  double millisToFirstToken(String route, byte[] body) throws IOException, InterruptedException {
    Outcome outcome = post(route, body);
    if (outcome.status() != 200) {
      throw new IOException("a request that should be served got " + outcome.status());
    }
    return outcome.millis();
  }

  @Override
  public void close() {
    http.shutdownNow();
  }
}
