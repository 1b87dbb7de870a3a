package dev.baton.bench.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.baton.protocol.Wire;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import tools.jackson.databind.JsonNode;

/** A server with a key, which answers completions as a test tells it to. */
final class StandIn implements AutoCloseable {
  static final String KEY = "sk-test";

  record Answer(int status, String body) {}

  interface Behaviour {
    Answer to(JsonNode request) throws InterruptedException;
  }

  final List<JsonNode> requests = new CopyOnWriteArrayList<>();
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final HttpServer http;
  private final Behaviour behaviour;

  StandIn(Behaviour behaviour) throws IOException {
    this.behaviour = behaviour;
    http = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    http.setExecutor(threads);
    http.createContext("/", this::handle);
    http.start();
  }

  static Answer exactly(JsonNode request) {
    int tokens = request.path("max_tokens").asInt();
    return stream(tokens, request.path("prompt").size(), tokens);
  }

  static Answer stream(int events, int inputTokens, int outputTokens) {
    return new Answer(
        200,
        "data: {\"choices\":[{\"text\":\"a\"}]}\n\n".repeat(events)
            + "data: {\"usage\":{\"prompt_tokens\":%d,\"completion_tokens\":%d}}\n\ndata: [DONE]\n\n"
                .formatted(inputTokens, outputTokens));
  }

  String url() {
    return "http://127.0.0.1:" + http.getAddress().getPort();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Answer answer = answer(exchange, exchange.getRequestBody().readAllBytes());
      exchange.sendResponseHeaders(answer.status(), 0);
      exchange.getResponseBody().write(answer.body().getBytes(UTF_8));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private Answer answer(HttpExchange exchange, byte[] body) throws InterruptedException {
    if (!("Bearer " + KEY).equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
      return new Answer(401, "{}");
    }
    return switch (exchange.getRequestURI().getPath()) {
      case "/v1/models" -> new Answer(200, "{\"data\":[{\"id\":\"<tiny>\"}]}");
      case "/tokenize" -> new Answer(200, "{\"tokens\":[11,12,13]}");
      case "/v1/completions" -> {
        JsonNode request = Wire.JSON.readTree(body);
        requests.add(request);
        yield behaviour.to(request);
      }
      default -> new Answer(404, "");
    };
  }

  @Override
  public void close() {
    threads.shutdownNow();
    http.stop(0);
  }
}
