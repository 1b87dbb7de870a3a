package dev.baton.cli.up;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.baton.protocol.Wire;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Answers an orchestrator for several nodes, since a container has only one probe of each kind. */
final class GroupProbes {
  /** Less than the chart's timeout for a probe. All nodes are asked at once. */
  private static final Duration ANSWER_WAIT = Duration.ofSeconds(2);

  private enum Answer {
    YES,
    NO,
    /** Nothing listens: the supervisor is starting the node, which may take minutes. */
    ABSENT
  }

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final List<URI> nodes;
  private final List<URI> sufficient;

  /** The group is ready while any of {@code sufficient} is. */
  GroupProbes(List<URI> nodes, List<URI> sufficient) {
    this.nodes = nodes;
    this.sufficient = sufficient;
  }

  boolean allServe() {
    return ask(nodes, Wire.READY).allMatch(Answer.YES::equals);
  }

  /** Serves until the process ends. */
  HttpServer listen(InetSocketAddress address) {
    HttpServer server;
    try {
      server = HttpServer.create(address, 0);
    } catch (IOException e) {
      throw new IllegalStateException(
          "cannot listen on port %d (%s); choose another with --port"
              .formatted(address.getPort(), e.getMessage()));
    }
    server.createContext(Wire.LIVE, exchange -> reply(exchange, isLive()));
    server.createContext(Wire.READY, exchange -> reply(exchange, isReady()));
    server.setExecutor(Thread::startVirtualThread);
    server.start();
    return server;
  }

  /** A node that hangs is the one fault that the supervisor cannot cure. */
  private boolean isLive() {
    return ask(nodes, Wire.LIVE).noneMatch(Answer.NO::equals);
  }

  private boolean isReady() {
    return ask(sufficient, Wire.READY).anyMatch(Answer.YES::equals);
  }

  private Stream<Answer> ask(List<URI> asked, String route) {
    List<CompletableFuture<Answer>> answers = asked.stream().map(node -> ask(node, route)).toList();
    return answers.stream().map(CompletableFuture::join);
  }

  private CompletableFuture<Answer> ask(URI node, String route) {
    HttpRequest request = HttpRequest.newBuilder(node.resolve(route)).timeout(ANSWER_WAIT).build();
    return http.sendAsync(request, HttpResponse.BodyHandlers.discarding())
        .thenApply(response -> response.statusCode() == 200 ? Answer.YES : Answer.NO)
        .exceptionally(e -> e.getCause() instanceof ConnectException ? Answer.ABSENT : Answer.NO);
  }

  private static void reply(HttpExchange exchange, boolean good) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(good ? 200 : 503, -1);
    }
  }
}
