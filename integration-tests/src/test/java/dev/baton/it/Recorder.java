package dev.baton.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Locale;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;

/** Passes clients' requests on to a router, and keeps its answers. */
final class Recorder implements AutoCloseable {
  private static final Set<String> OF_ONE_HOP =
      Set.of("connection", "content-length", "host", "transfer-encoding", "accept-encoding");

  final Queue<ClientScripts.Answer> answers = new ConcurrentLinkedQueue<>();
  final URI url;
  private final HttpServer server;

  Recorder(URI router) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 64);
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.createContext("/", exchange -> pass(exchange, router));
    server.start();
    url = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void pass(HttpExchange exchange, URI router) throws IOException {
    byte[] body = exchange.getRequestBody().readAllBytes();
    HttpRequest.Builder request =
        HttpRequest.newBuilder(router.resolve(exchange.getRequestURI()))
            .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofByteArray(body));
    exchange.getRequestHeaders().entrySet().stream()
        .filter(header -> isPassed(header.getKey()))
        .forEach(header -> request.header(header.getKey(), header.getValue().getFirst()));
    HttpResponse<InputStream> response =
        Cluster.HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofInputStream()).join();
    exchange.getResponseHeaders().putAll(response.headers().map());
    exchange.getResponseHeaders().keySet().removeIf(name -> !isPassed(name));
    exchange.sendResponseHeaders(response.statusCode(), 0);
    ByteArrayOutputStream kept = new ByteArrayOutputStream();
    try (exchange;
        InputStream in = response.body()) {
      byte[] buffer = new byte[4096];
      for (int length; (length = in.read(buffer)) >= 0; ) {
        kept.write(buffer, 0, length);
        exchange.getResponseBody().write(buffer, 0, length);
        exchange.getResponseBody().flush();
      }
      String route = exchange.getRequestURI().getPath();
      answers.add(new ClientScripts.Answer(route, response.statusCode(), kept.toString(UTF_8)));
    }
  }

  private static boolean isPassed(String header) {
    return !OF_ONE_HOP.contains(header.toLowerCase(Locale.ROOT));
  }
}
